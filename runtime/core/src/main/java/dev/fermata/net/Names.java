package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.library.ThreadCall;
import dev.fermata.internal.library.ThreadPool;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds a host's addresses without blocking the loop. */
final class Names {
    /** The forms that {@link InetAddress} parses without a look-up. */
    private static final Pattern LITERAL =
            Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}|\\[?\\p{XDigit}*:.*:.*");

    private Names() {}

    /** Returns at least one address. */
    @Async
    static Coroutine<List<InetSocketAddress>> resolve(InetSocketAddress unresolved) throws UnknownHostException {
        String host = unresolved.getHostString();
        InetAddress[] found = LITERAL.matcher(host).matches()
                ? InetAddress.getAllByName(host)
                : await(ThreadCall.abandonable(ThreadPool.LOOK_UPS, () -> InetAddress.getAllByName(host)));
        List<InetSocketAddress> all = new ArrayList<>();
        for (InetAddress address : found) {
            all.add(new InetSocketAddress(address, unresolved.getPort()));
        }
        return result(all);
    }
}
