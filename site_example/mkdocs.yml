site_name: Tidewater Cycles
site_description: An example site, published with mkdocs-okf. The company is fictional.

theme:
  name: material
  font: false
  icon:
    logo: material/book-open-page-variant-outline
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: white
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: {icon: material/weather-sunny, name: Switch to light mode}
  features: [navigation.indexes, navigation.footer, toc.follow]

plugins:
  - okf:
      bundles:
        - path: ../bundles/tidewater
          mount: ""
        - path: ../bundles/toolshed
        - path: ../bundles/bakery
        - path: ../bundles/invoice-dates
