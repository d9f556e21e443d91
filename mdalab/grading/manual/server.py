"""`mdalab mark`: serve the grading page on the loopback interface, under a secret token."""

import asyncio
import json
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tornado import httpserver, netutil, web

from mdalab.errors import UserError
from mdalab.files import MB, write_atomically
from mdalab.grading.course.directory import Course
from mdalab.grading.manual.api import GradingApi
from mdalab.grading.manual.questions import QuestionCatalog
from mdalab.grading.manual.report_updater import start_report_updater
from mdalab.grading.manual.saving import ConflictError
from mdalab.grading.manual.views import GradingViews
from mdalab.grading.reports.html import TEMPLATE_DIRECTORY
from mdalab.notebooks.images import MIME_TYPES_BY_SUFFIX

LOOPBACK_ADDRESS = "127.0.0.1"
STATIC_DIRECTORY = Path(__file__).with_name("static")
# A submitted file of any other type is downloaded, so that its scripts cannot run in this origin.
_INLINE_MIME_TYPES = MIME_TYPES_BY_SUFFIX | {".pdf": "application/pdf"}
_STATIC_MIME_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # the token is in the URL
    "Cache-Control": "no-store",
}


class GradingHandler(web.RequestHandler):
    """Handles /<token>/<route>. Blocking work runs in a thread."""

    def initialize(self, token: str, views: GradingViews, api: GradingApi) -> None:
        self._token, self._views, self._api = token, views, api

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        if not secrets.compare_digest(self.path_args[0].encode(), self._token.encode()):
            self._send_error(403, "Open the address that mdalab mark printed.")

    async def get(self, token: str, route: str) -> None:
        query = {name: self.get_argument(name, strip=False) for name in self.request.arguments}
        if route == "file":
            await self._respond(lambda: self._read_file(self._views.find_submitted_file(query)))
        elif route.startswith("view/"):
            await self._respond(lambda: self._views.renderers[route.removeprefix("view/")](query))
        else:
            await self._respond(lambda: self._read_static_file(route or "index.html"))

    async def post(self, token: str, route: str) -> None:
        await self._respond(
            lambda: self._api.operations[route](json.loads(self.request.body)) or {}
        )

    async def _respond(self, build_body: Callable[[], Any]) -> None:
        try:
            self.finish(await asyncio.to_thread(build_body))
        except ConflictError as error:
            self._send_error(409, str(error), stored=error.stored and asdict(error.stored))
        except LookupError as error:
            self._send_error(404, f"Not found in this course: {error}")
        except (ValueError, TypeError) as error:
            self._send_error(400, str(error))
        except (UserError, OSError) as error:  # the page retries
            self._send_error(503, str(error))

    def _send_error(self, status: int, message: str, **details: object) -> None:
        self.set_status(status)
        self.finish({"message": message, **details})

    def _read_static_file(self, name: str) -> bytes:
        paths = [*STATIC_DIRECTORY.iterdir(), TEMPLATE_DIRECTORY / "page.css"]
        path = {path.name: path for path in paths}[name]
        self.set_header("Content-Type", f"{_STATIC_MIME_TYPES[path.suffix]}; charset=utf-8")
        return path.read_bytes()

    def _read_file(self, path: Path) -> bytes:
        mime_type = _INLINE_MIME_TYPES.get(path.suffix.lower())
        disposition = "inline" if mime_type else "attachment"
        self.set_header("Content-Type", mime_type or "application/octet-stream")
        self.set_header(
            "Content-Disposition", f"{disposition}; filename*=UTF-8''{quote(path.name)}"
        )
        return path.read_bytes()


def serve_grading_page(course_directory: Path, *, open_browser: bool) -> None:
    course = Course(course_directory)
    course.require_graded()
    catalog = QuestionCatalog(course)
    catalog.load()
    sockets, token = _bind_address(course)
    url = f"http://{LOOPBACK_ADDRESS}:{sockets[0].getsockname()[1]}/{token}/"
    with start_report_updater(course) as schedule_update, suppress(KeyboardInterrupt):
        arguments = {
            "token": token,
            "views": GradingViews(course, catalog),
            "api": GradingApi(course, catalog, schedule_update),
        }
        application = web.Application(
            [(r"/([^/]*)/?(.*)", GradingHandler, arguments)],
            log_function=lambda handler: None,  # an access log would print the token
        )
        print(f"Grade at {url}")
        print(
            "Each entry is saved as you make it. When you are done, press Ctrl+C here.", flush=True
        )
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        asyncio.run(_serve_forever(application, sockets))


async def _serve_forever(application: web.Application, sockets: list[socket.socket]) -> None:
    httpserver.HTTPServer(application, max_body_size=MB).add_sockets(sockets)
    await asyncio.Event().wait()


def _bind_address(course: Course) -> tuple[list[socket.socket], str]:
    """Reuse the course's port and token, so that an open tab can save after a restart."""
    path = course.private / "mark-address.json"
    with suppress(OSError):  # this is the first start, or the port is in use
        address = json.loads(path.read_bytes())
        return netutil.bind_sockets(address["port"], LOOPBACK_ADDRESS), address["token"]
    sockets, token = netutil.bind_sockets(0, LOOPBACK_ADDRESS), secrets.token_urlsafe(24)
    write_atomically(
        path, json.dumps({"port": sockets[0].getsockname()[1], "token": token}).encode()
    )
    return sockets, token
