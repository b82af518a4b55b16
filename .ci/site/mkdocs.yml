# Run by .ci/docs. pages.py chooses the pages, and takes the menu from docs/index.md.
site_name: Septum
docs_dir: ../../docs
site_dir: ../../build/site
use_directory_urls: false  # so that the site works from a folder, without a server
hooks: [pages.py]
not_in_nav: |
  *
  !/docs/**
validation:
  nav: {omitted_files: warn, not_found: warn, absolute_links: warn}
  links: {not_found: warn, anchors: warn, absolute_links: warn, unrecognized_links: warn}
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
extra_css: [wide.css]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            filters: ["!^_", "^__init__$", "!^pytest_"]
            inherited_members: true
            merge_init_into_class: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
