package dev.fermata.demo.store;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One node of a store that holds a single value. The primary acknowledges a write once its backup has it too. */
final class Replica {
    static final int PORT = 7000;

    private final @Nullable String backup;
    private final boolean fixed;
    private String value = "nothing";
    private long version;

    /** With a backup, it is the primary. */
    Replica(@Nullable String backup, boolean fixed) {
        this.backup = backup;
        this.fixed = fixed;
    }

    /** Sends one request to a node, and returns its answer. */
    @Async
    static Coroutine<String> ask(String node, String request) throws IOException {
        try (Connection connection = await(Tcp.connect(node, PORT))) {
            await(connection.write(request));
            connection.shutdownOutput();
            return result(new String(await(connection.readAll(100)), UTF_8));
        }
    }

    Coroutine<Server> listen() throws IOException {
        return Tcp.listen("0.0.0.0", PORT, this::answer);
    }

    @Async
    private Coroutine<Void> answer(Connection peer) throws IOException {
        String[] words = new String(await(peer.readAll(100)), UTF_8).split(" ", -1);
        if (words[0].equals("put")) {
            value = words[1];
            await(ask(requireNonNull(backup), "copy " + value + " " + ++version));
        } else if (words[0].equals("copy")) {
            takeCopy(words[1], Long.parseLong(words[2]));
        }
        return peer.write(value);
    }

    /** The bug: each copy has a connection of its own, so an older one can arrive last. */
    private void takeCopy(String copied, long copiedVersion) {
        if (!fixed || copiedVersion > version) {
            value = copied;
            version = copiedVersion;
        }
    }
}
