package dev.fermata.internal.net;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Poller;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;

/** The one seam between the library and a loop's sockets. Nothing above it names a channel or looks a name up. */
public interface Network extends Poller {
    /** That of the running loop. Unless it has been given one, the first call opens the system's. */
    static Network current() throws IOException {
        Scheduler scheduler = Scheduler.of(Fibers.current());
        return scheduler.poller() instanceof Network given ? given : Sockets.open(scheduler);
    }

    /** Returns at least one address for a name. */
    Coroutine<List<InetSocketAddress>> lookUp(InetSocketAddress unresolved) throws IOException;

    Coroutine<Transport> connect(SocketAddress address) throws IOException;

    Listener listen(SocketAddress address) throws IOException;

    UdpSocket bind(InetSocketAddress address) throws IOException;

    /** Comes before each of the three calls above. */
    Coroutine<Void> pace();
}
