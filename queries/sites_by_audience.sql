-- For a search team: sites with a local audience, and where their owner is, if that is known.
SELECT audience.site, audience.city AS serves, provider.city AS is_in, audience.confidence
FROM site_places AS audience
LEFT JOIN site_places AS provider
    ON provider.site = audience.site AND provider.role = 'provider' AND provider.is_seat
WHERE audience.role = 'audience' AND audience.level = 'city'
ORDER BY audience.site
