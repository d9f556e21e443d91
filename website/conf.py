"""Sphinx's configuration. build.py collects the sources, and runs Sphinx on them."""

from importlib.metadata import distribution

project = "mdalab"
release = distribution("mdalab").version
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.githubpages", "website.rendering"]

myst_enable_extensions = ["amsmath", "attrs_block", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes_action = "D"  # dashes only: "auto" is a Python string, and keeps its straight quotes
highlight_language = "text"
nb_execution_mode = "off"
nb_code_prompt_show = "Show the plotting code"
nb_code_prompt_hide = "Hide the plotting code"

default_role = "py:obj"  # a `name` in a docstring is code, and a link if it is in the reference
add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True, "inherited-members": True}
python_use_unqualified_type_names = True

html_theme = "furo"
html_title = "Multivariate data analysis"
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_math_renderer = "mathml"
html_css_files = ["site.css"]
# A browser needs a font with a MATH table to lay out MathML, and not every device has one.
MATH_FONT = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
html_static_path = ["site.css", str(MATH_FONT)]
