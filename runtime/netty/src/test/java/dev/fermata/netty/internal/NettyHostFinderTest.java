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

final class NettyHostFinderTest {
    private final NettyHostFinder finder = new NettyHostFinder();

    @SuppressWarnings("deprecation") // Netty 4.1 has no other.
    private final EventLoopGroup group = new NioEventLoopGroup(2);

    @AfterEach
    void stop() {
        group.shutdownGracefully(0, 10, SECONDS).syncUninterruptibly();
    }

    @Test
    void a3_eachEventLoopIsTheHostOfItsThread() throws Exception {
        for (EventExecutor loop : group) {
            assertThat(loop.submit(finder::hostOfThisThread).get()).isSameInstanceAs(loop);
        }
    }

    @Test
    void a3_otherThreadsHaveNoHost() throws Exception {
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
    void a3_h1_theFirstLaunchOnAnEventLoopRunsThereAtOnce() throws Exception {
        EventLoop loop = group.next();
        String thread = loop.submit(() -> Thread.currentThread().getName()).get();
        assertThat(loop.submit(() -> Probe.launch().getNow(null)).get()).isEqualTo(new Outcome.Success<>(thread));
    }
}
