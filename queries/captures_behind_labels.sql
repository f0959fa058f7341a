-- For an archive: the WARC record of the page that each label rests on.
SELECT site_geo.site, country, url, fetched_at, warc_file, warc_offset
FROM site_geo JOIN pages ON pages.url = site_geo.evidence_url
ORDER BY site_geo.site, fetched_at
