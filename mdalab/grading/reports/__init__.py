"""grades.csv, upload files, feedback pages and the class report. Reports only read storage."""
