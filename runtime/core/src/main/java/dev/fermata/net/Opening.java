package dev.fermata.net;

import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a host's addresses without blocking the loop, and then opens a socket. */
abstract class Opening<T> extends Coroutine<T> {
    /** The forms that {@link InetAddress} parses without a look-up. */
    private static final Pattern LITERAL =
            Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}|\\[?\\p{XDigit}*:.*:.*");

    private final InetSocketAddress unresolved;
    private @Nullable List<InetSocketAddress> addresses;

    Opening(String host, int port) {
        unresolved = InetSocketAddress.createUnresolved(requireNonNull(host, "host"), port);
    }

    /** Gives the result, or suspends to be called again. There is at least one address. */
    abstract @Nullable Object open(Sockets sockets, List<InetSocketAddress> addresses) throws IOException;

    @Override
    protected final @Nullable Object step(Fiber fiber) throws Throwable {
        Object found = takeOutcome();
        Sockets sockets = Sockets.of(Scheduler.of(fiber));
        if (addresses == null) {
            if (found == null && !LITERAL.matcher(unresolved.getHostString()).matches()) {
                // A look-up ignores interrupts, so a timeout would have to wait for it but for the shield.
                suspendsFor(Asyncio.shield(Asyncio.toThread((Callable<Object>) this::lookUp)));
                return null;
            }
            addresses = withPort(found == null ? lookUp() : found);
        }
        return open(sockets, addresses);
    }

    /** Gives its failure as a value, which nobody is told of if the waiter has left. */
    private Object lookUp() {
        try {
            return InetAddress.getAllByName(unresolved.getHostString());
        } catch (UnknownHostException e) {
            return e;
        }
    }

    private List<InetSocketAddress> withPort(Object found) throws UnknownHostException {
        if (found instanceof UnknownHostException unknown) {
            throw new UnknownHostException(unknown.getMessage());
        }
        List<InetSocketAddress> all = new ArrayList<>();
        for (InetAddress address : (InetAddress[]) found) {
            all.add(new InetSocketAddress(address, unresolved.getPort()));
        }
        return all;
    }
}
