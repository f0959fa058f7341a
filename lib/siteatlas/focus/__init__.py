"""Stages that steer a crawl from the lake."""
