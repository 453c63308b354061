package dev.fermata.demo.kv;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.waitFor;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fermata.Coroutine;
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
        ClientInput input = new ClientInput(client);
        try {
            while (true) {
                List<String> request = await(Requests.read(input), IDLE_LIMIT);
                if (Commands.name(request).equals("quit")) {
                    return sendLast(client, Replies.OK);
                }
                String reply = await(commands.execute(request, input.failOnHangUp()));
                await(send(client, reply));
            }
        } catch (ProtocolException e) {
            return sendLast(client, Replies.error("Protocol error: " + e.getMessage()));
        }
    }

    private static Coroutine<Void> send(Connection client, String reply) throws IOException {
        // A write needs a deadline too, since a client may never read.
        return waitFor(client.write(reply.getBytes(ISO_8859_1)), IDLE_LIMIT);
    }

    @Async
    private static Coroutine<Void> sendLast(Connection client, String reply) throws IOException {
        await(send(client, reply));
        client.shutdownOutput();
        // Closing with input unread would reset the connection, and the client might never see the reply.
        return waitFor(discardInput(client), FAREWELL_LIMIT);
    }

    @Async
    private static Coroutine<Void> discardInput(Connection client) throws IOException {
        byte[] unread;
        do {
            unread = await(client.read(65_536));
        } while (unread.length > 0);
        return done();
    }
}
