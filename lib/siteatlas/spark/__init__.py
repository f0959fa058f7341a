"""The Spark session: finding Java, loading jars, and keeping the JVM out of sight."""
