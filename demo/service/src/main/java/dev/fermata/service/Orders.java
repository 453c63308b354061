package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.vertx.core.json.JsonObject;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PreparedStatement;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads orders from PostgreSQL. The queries make their rows up, so any database will do, and nothing is written to it. */
record Orders(Pool pool, Duration connectionTimeout) {
    static final String SAMPLE_URL = "postgresql://user:password@localhost:5432/database";

    private static final String SELECT = "SELECT id, md5(id::text) AS customer, id % 9000 + 100 AS cents FROM ";
    private static final String FIRST = SELECT + "(SELECT generate_series(1, $1::int) AS id) AS orders";
    private static final String BY_ID = SELECT + "(SELECT $1::int AS id) AS orders WHERE id > 0";
    private static final int ROWS_PER_FETCH = 256;
    private static final Logger log = LoggerFactory.getLogger(Orders.class);

    @Async
    Coroutine<Optional<JsonObject>> find(int id) {
        RowSet<Row> rows = await(pool.preparedQuery(BY_ID).execute(Tuple.of(id)));
        return result(rows.stream().findFirst().map(Row::toJson));
    }

    /** Fetches rows as the consumer asks for them. However that leaves its loop, the {@code finally} blocks run. */
    @Async
    AsyncIterator<JsonObject> first(int limit) {
        // A connection that comes after a cancel or the timeout goes back to the pool.
        SqlConnection connection = await(pool.getConnection(), connectionTimeout);
        try {
            connection.exceptionHandler(e -> log.warn("A database connection failed: {}", e.toString()));
            PreparedStatement query = await(from(connection.prepare(FIRST), PreparedStatement::close));
            try {
                await(connection.begin()); // A cursor needs a transaction, which closing the connection ends.
                for (Row row : awaitEach(iterate(query.createStream(ROWS_PER_FETCH, Tuple.of(limit))))) {
                    emit(row.toJson());
                }
                return end();
            } finally {
                query.close();
            }
        } finally {
            connection.close();
        }
    }
}
