package dev.fermata.service;

import io.vertx.pgclient.PgConnectOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * What can be set.
 *
 * @param port the port on loopback, or 0 for a free one
 * @param loops how many event loops serve requests
 * @param upstreamLimit the most upstream calls at once, of all loops together
 * @param attemptTimeout how long one upstream call may take
 * @param deadline how long a client may wait for a product, an order or a database connection
 */
public record Settings(
        int port,
        int loops,
        int upstreamLimit,
        Duration attemptTimeout,
        Duration deadline,
        Optional<PgConnectOptions> database) {

    /** The defaults, with {@code PORT} and {@code DATABASE_URL} if they are set. */
    public static Settings from(Map<String, String> environment) {
        String port = environment.getOrDefault("PORT", "8080");
        if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > 65_535) {
            throw new IllegalArgumentException("PORT must be a number from 0 to 65535, not \"" + port + "\".");
        }
        return new Settings(
                Integer.parseInt(port),
                Runtime.getRuntime().availableProcessors(),
                256,
                Duration.ofMillis(500),
                Duration.ofSeconds(2),
                Optional.ofNullable(environment.get("DATABASE_URL")).map(Settings::database));
    }

    private static PgConnectOptions database(String url) {
        try {
            return PgConnectOptions.fromUri(url);
        } catch (IllegalArgumentException e) {
            // Its message repeats the URL, password and all.
            throw new IllegalArgumentException("DATABASE_URL must look like " + Orders.SAMPLE_URL);
        }
    }
}
