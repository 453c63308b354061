package dev.fermata.demo.kv;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.waitFor;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.TaskGroup;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;

/** Serves any number of Redis clients on one thread, with one task for each. */
public final class KeyValueServer {
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(60);
    private static final Duration FAREWELL_LIMIT = Duration.ofSeconds(1);

    private final Commands commands = new Commands();
    private final PrintStream out;
    private int clients;

    /** Makes one that is empty, and tells the stream when it starts and stops. */
    public KeyValueServer(PrintStream out) {
        this.out = out;
    }

    /** Serves on the loopback interface until it is cancelled. */
    @Async
    public Coroutine<Void> serve(int port) throws IOException {
        Server server = await(listen(port));
        out.println("Listening on 127.0.0.1:" + server.port() + ". Try: redis-cli -p " + server.port() + " ping");
        try {
            return server.serveForever();
        } finally {
            out.println("Stopped. Clients still connected: " + clients);
        }
    }

    Coroutine<Server> listen(int port) throws IOException {
        return Tcp.listen("127.0.0.1", port, this::handle);
    }

    @Async
    private Coroutine<Void> handle(Connection client) {
        clients++;
        try {
            await(answerRequests(client));
        } catch (TimeoutError | IOException gone) {
            // A client that stalls or vanishes loses only its own connection.
        } finally {
            clients--;
        }
        return done();
    }

    @Async
    private Coroutine<Void> answerRequests(Connection client) throws IOException {
        try {
            List<String> request = await(waitFor(Resp.readRequest(client), IDLE_LIMIT));
            while (true) {
                try (var group = TaskGroup.open()) {
                    Coroutine<List<String>> read = Resp.readRequest(client);
                    // If a client hangs up during a BLPOP, the failed read cancels that, so it takes no item.
                    Awaitable<List<String>> next = Commands.mayWait(request) ? group.createTask(read) : read;
                    String reply = await(commands.execute(request));
                    // The write has a deadline too, since a client may never read.
                    await(waitFor(client.write(reply.getBytes(ISO_8859_1)), IDLE_LIMIT));
                    request = await(waitFor(next, IDLE_LIMIT));
                }
            }
        } catch (ProtocolException e) {
            return waitFor(refuse(client, e), FAREWELL_LIMIT);
        }
    }

    @Async
    private static Coroutine<Void> refuse(Connection client, ProtocolException reason) throws IOException {
        await(client.write(Resp.error("Protocol error: " + reason.getMessage())));
        client.shutdownOutput();
        // Closing with input unread would reset the connection, and the client might never see the error.
        byte[] unread;
        do {
            unread = await(client.read(65_536));
        } while (unread.length > 0);
        return done();
    }
}
