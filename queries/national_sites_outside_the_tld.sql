-- For a national archive: its country's sites under other top-level domains, each with the page
-- and the address that put it in scope. Change 'FR' and '%.fr'.
SELECT label.site, label.city, label.confidence, label.evidence_url, min(addresses.quote) AS quote
FROM site_geo AS label
JOIN addresses
    ON addresses.site = label.site
    AND addresses.url = label.evidence_url
    AND addresses.country = label.country
WHERE label.country = 'FR' AND label.domain NOT LIKE '%.fr'
GROUP BY label.site, label.city, label.confidence, label.evidence_url
ORDER BY label.site
