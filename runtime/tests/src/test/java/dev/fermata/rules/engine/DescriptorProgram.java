package dev.fermata.rules.engine;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.getEventLoop;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A child JVM of {@link LimitsTest}, which may open only a few files. */
final class DescriptorProgram {
    private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();

    private DescriptorProgram() {}

    public static void main(String[] args) throws IOException {
        Asyncio.run(args[0].equals("serve") ? serve() : reconnect());
    }

    @Async
    private static Coroutine<Void> serve() throws IOException {
        getEventLoop().setExceptionHandler((loop, context) -> System.out.println("reported " + context.message()));
        // Loads the classes for timers that overtake, as the pause after a failed accept does a lingering close.
        await(Asyncio.waitFor(Asyncio.sleepMs(1), 60));
        Server server = await(Tcp.listen(HOST, 0, peer -> async(() -> await(peer.write(await(peer.read(1)))))));
        System.out.println(server.port());
        return server.serveForever();
    }

    @Async
    @SuppressWarnings("blocking-call")
    private static Coroutine<Void> reconnect() throws IOException {
        try (ServerSocket sink = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 2_000; i++) {
                try (Connection connection = await(Tcp.connect(HOST, sink.getLocalPort()))) {
                    await(connection.write("x"));
                }
                sink.accept().close();
            }
        }
        System.out.println("finished");
        return done();
    }
}
