-- mdalab's tables share nbgrader's file, so that they change in the same transaction as the grades.
-- This script also migrates an earlier format, so every statement must be idempotent.

CREATE TABLE IF NOT EXISTS mdalab_format (version INTEGER PRIMARY KEY);
DELETE FROM mdalab_format;
INSERT INTO mdalab_format VALUES (2);

-- A student's identities: name, email, login, Canvas id or Moodle id. The last holds for one lab.
CREATE TABLE IF NOT EXISTS mdalab_alias (
    kind TEXT, key TEXT, student TEXT, lab TEXT,
    PRIMARY KEY (kind, key, student)
);

-- A SubmissionRecord, as JSON.
CREATE TABLE IF NOT EXISTS mdalab_receipt (
    student TEXT, lab TEXT, details TEXT,
    PRIMARY KEY (student, lab)
);

-- The files of a download that were skipped, with the reason.
CREATE TABLE IF NOT EXISTS mdalab_unplaced (download TEXT, file TEXT, reason TEXT);

-- The flagged submissions that the instructor accepted, with a digest of what was reviewed.
CREATE TABLE IF NOT EXISTS mdalab_review (
    student TEXT, lab TEXT, digest TEXT, waives_lateness BOOLEAN,
    PRIMARY KEY (student, lab)
);

-- The rubric items behind a manual score, as a JSON list of their texts. `answer` is its digest.
CREATE TABLE IF NOT EXISTS mdalab_rubric_selection (
    grade_id TEXT, answer TEXT, score FLOAT, items TEXT,
    PRIMARY KEY (grade_id, answer)
);

-- The questions whose rubric the instructor chose to show in the feedback.
CREATE TABLE IF NOT EXISTS mdalab_shared_rubric (
    lab TEXT, notebook TEXT, cell TEXT,
    PRIMARY KEY (lab, notebook, cell)
);

-- The RunRecord of the last complete run of a notebook, as JSON.
CREATE TABLE IF NOT EXISTS mdalab_run (
    student TEXT, lab TEXT, notebook TEXT, details TEXT,
    PRIMARY KEY (student, lab, notebook)
);

-- Archived manual grades, by the digest of the answer. Each is restored if that answer returns.
CREATE TABLE IF NOT EXISTS mdalab_old_mark (
    student TEXT, lab TEXT, notebook TEXT, cell TEXT, answer TEXT,
    score FLOAT, extra FLOAT, comment TEXT,
    PRIMARY KEY (student, lab, notebook, cell, answer)
);

-- The submissions whose late penalty was set by mdalab, not by nbgrader.
CREATE TABLE IF NOT EXISTS mdalab_penalty (submitted_assignment TEXT PRIMARY KEY);

-- The points that the manual grades of a written question are out of.
CREATE TABLE IF NOT EXISTS mdalab_question_points (
    lab TEXT, notebook TEXT, cell TEXT, points FLOAT,
    PRIMARY KEY (lab, notebook, cell)
);

-- Each status and total that a grade has had, in order. `inputs` is JSON.
CREATE TABLE IF NOT EXISTS mdalab_grade_history (
    id INTEGER PRIMARY KEY, recorded_at TEXT, student TEXT, lab TEXT,
    status TEXT, total FLOAT, cause TEXT, inputs TEXT, is_reported BOOLEAN
);

-- nbgrader indexes these by cell only, so a query for one student would scan the whole class.
CREATE INDEX IF NOT EXISTS mdalab_grades_of ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS mdalab_comments_of ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS mdalab_notebooks_of ON submitted_notebook (assignment_id);
CREATE INDEX IF NOT EXISTS mdalab_history_of ON mdalab_grade_history (student, lab);
