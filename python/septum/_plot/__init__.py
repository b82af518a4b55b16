"""`septum plot`: what a picture shows (`comparison`), how it looks (`drawing`), and its file (`pictures`)."""
