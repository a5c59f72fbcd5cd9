"""Pages and figures. Every page is one self-contained HTML file.

- `site` writes the course from a `survey` of it; `feedback` has the pages of `check` and `grade`.
- `prose`, `mathematics`, `derivation`, `lean_source`, `graph`, `diagram` and `plates` are parts.
- `pages` fills the files in `templates`, and `files` saves the outcome.
"""
