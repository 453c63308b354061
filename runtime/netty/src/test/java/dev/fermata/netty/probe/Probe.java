package dev.fermata.netty.probe;

import dev.fermata.Asyncio;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import dev.fermata.netty.NettyAsync;
import io.netty.channel.DefaultEventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.util.concurrent.CompletableFuture;

/** Prints the name of the thread that a launched task runs on. The class path can't add to a module's package. */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) {
        System.out.print(launch().join());
    }

    public static CompletableFuture<Outcome<String>> launch() {
        CompletableFuture<Outcome<String>> ended = new CompletableFuture<>();
        new Launch<String>(ended::complete)
                .start(() -> Asyncio.result(Thread.currentThread().getName()));
        return ended;
    }

    /** Uses the adapter, and launches it from an event loop. */
    public static final class OnNetty {
        private OnNetty() {}

        @SuppressWarnings("FutureReturnValueIgnored") // Both futures are joined.
        public static void main(String[] args) {
            Future<String> own = NettyAsync.nettyFuture(Asyncio.result("linked"));
            System.out.println(Asyncio.run(NettyAsync.from(own)));
            DefaultEventLoop loop = new DefaultEventLoop(new DefaultThreadFactory("netty", true));
            System.out.print(CompletableFuture.supplyAsync(Probe::launch, loop)
                    .thenCompose(ended -> ended)
                    .join());
        }
    }
}
