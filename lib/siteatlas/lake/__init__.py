"""The folder of tables: their schemas, manifests and publishing."""
