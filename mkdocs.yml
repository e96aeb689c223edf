site_name: rport
site_description: R's clustering and PCA in Python, with R's answers
site_dir: build/manual
strict: true
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
hooks: [scripts/manual.py]
markdown_extensions:
  - admonition
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 2}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            extensions: [scripts/manual.py]
            members: false
            merge_init_into_class: false
            separate_signature: true
            show_bases: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
# scripts/manual.py adds the reference, which it makes from the docstrings.
nav:
  - index.md
  - Guides:
      - migration.md
      - input-and-results.md
      - r-files.md
      - production.md
      - gallery.md
  - Proof:
      - checking.md
      - comparing.md
      - published.md
      - verdicts.md
      - recordings.md
      - differences.md
  - About:
      - performance.md
      - platforms.md
      - architecture.md
      - CHANGELOG.md
