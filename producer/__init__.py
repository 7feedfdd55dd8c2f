"""Whatever changes a bundle. Every change goes through `writer.Writer`."""
