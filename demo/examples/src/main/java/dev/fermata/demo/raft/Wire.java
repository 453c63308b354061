package dev.fermata.demo.raft;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Udp;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** A host's socket, which carries messages and may lose them. */
record Wire(Udp udp) implements AutoCloseable {
    private static final int PORT = 7000;

    @Async
    static Coroutine<Wire> open(String host) throws IOException {
        return result(new Wire(await(Udp.bind(host, PORT))));
    }

    @Async
    Coroutine<Void> send(String to, Message message) throws IOException {
        return udp.send(message.toString().getBytes(UTF_8), to, PORT);
    }

    /** Empty once the loop's time has reached the deadline. */
    @Async
    @SuppressWarnings("try") // The timeout only marks a scope.
    Coroutine<Optional<Message>> receive(Duration deadline) throws IOException {
        try (Timeout timeout = Timeout.at(deadline)) {
            Optional<Message> message = Optional.empty();
            while (message.isEmpty()) {
                message = Message.parse(new String(await(udp.receive()).data(), UTF_8));
            }
            return result(message);
        } catch (TimeoutError e) {
            return result(Optional.empty());
        }
    }

    @Override
    public void close() {
        udp.close();
    }
}
