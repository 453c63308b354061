package dev.fermata.netty.internal;

import static com.google.common.truth.Truth.assertThat;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fermata.Outcome;
import dev.fermata.netty.probe.Probe;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.GlobalEventExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A host's call runs its task at once"
 * @see "Semantics: A returned publisher is cold"
 */
final class NettyHostFinderTest {
    private final NettyHostFinder finder = new NettyHostFinder();

    @SuppressWarnings("deprecation") // Netty 4.1 has no other.
    private final EventLoopGroup group = new NioEventLoopGroup(2);

    @AfterEach
    void stop() {
        group.shutdownGracefully(0, 10, SECONDS).syncUninterruptibly();
    }

    @Test
    void eachEventLoopIsTheHostOfItsThread() throws Exception {
        for (EventExecutor loop : group) {
            assertThat(loop.submit(finder::hostOfThisThread).get()).isSameInstanceAs(loop);
        }
    }

    @Test
    void otherThreadsHaveNoHost() throws Exception {
        assertThat(finder.hostOfThisThread()).isNull();
        assertThat(GlobalEventExecutor.INSTANCE.submit(finder::hostOfThisThread).get())
                .isNull();
        EventExecutor forBlocking = new DefaultEventExecutor();
        try {
            assertThat(forBlocking.submit(finder::hostOfThisThread).get()).isNull();
        } finally {
            forBlocking.shutdownGracefully(0, 10, SECONDS).syncUninterruptibly();
        }
    }

    @Test
    void theFirstLaunchOnAnEventLoopRunsThereAtOnce() throws Exception {
        EventLoop loop = group.next();
        String thread = loop.submit(() -> Thread.currentThread().getName()).get();
        assertThat(loop.submit(() -> Probe.launch().getNow(null)).get()).isEqualTo(new Outcome.Success<>(thread));
    }
}
