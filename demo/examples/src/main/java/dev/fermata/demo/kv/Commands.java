package dev.fermata.demo.kv;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The data and the commands. Nothing is locked, since another task can run only at an await. */
final class Commands {
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, Items> lists = new HashMap<>();

    /** A list. It exists while it has items or somebody waits for one. */
    private static final class Items {
        final AsyncQueue<String> queue = new AsyncQueue<>();
        int waiters;
    }

    static boolean mayWait(List<String> request) {
        return request.get(0).equalsIgnoreCase("BLPOP");
    }

    /** Gives the reply. */
    Coroutine<String> execute(List<String> request) {
        String name = request.get(0).toUpperCase(Locale.ROOT);
        int size = request.size();
        if (name.equals("PING") && size <= 2) {
            return result(size == 1 ? "+PONG\r\n" : Resp.value(request.get(1)));
        } else if (name.equals("SET") && size == 3) {
            values.put(request.get(1), request.get(2));
            return result("+OK\r\n");
        } else if (name.equals("GET") && size == 2) {
            String value = values.get(request.get(1));
            return result(value == null ? Resp.NO_VALUE : Resp.value(value));
        } else if (name.equals("RPUSH") && size >= 3) {
            AsyncQueue<String> queue = list(request.get(1)).queue;
            request.subList(2, size).forEach(queue::offer);
            return result(":" + queue.size() + "\r\n");
        } else if (name.equals("BLPOP") && size >= 3) {
            return popFirst(request.subList(1, size - 1), request.get(size - 1));
        }
        return result(Resp.error("unknown command, or wrong number of arguments, for '" + request.get(0) + "'"));
    }

    private Items list(String key) {
        return lists.computeIfAbsent(key, absent -> new Items());
    }

    private Coroutine<String> popFirst(List<String> keys, String timeout) {
        if (!timeout.matches("\\d+\\.?\\d*|\\.\\d+")) {
            return result(Resp.error("timeout is not a number of seconds"));
        }
        // The losers of a race are cancelled before they next run, so only one item is taken.
        List<Coroutine<String>> rivals = new ArrayList<>();
        keys.forEach(key -> rivals.add(pop(key)));
        double seconds = Double.parseDouble(timeout);
        rivals.add(giveUpAfter(seconds == 0 ? Double.POSITIVE_INFINITY : seconds));
        return race(rivals);
    }

    @Async
    private Coroutine<String> pop(String key) {
        Items items = list(key);
        items.waiters++;
        try {
            return result(Resp.pair(key, await(items.queue.take())));
        } finally {
            if (--items.waiters == 0 && items.queue.size() == 0) {
                lists.remove(key);
            }
        }
    }

    @Async
    private static Coroutine<String> giveUpAfter(double seconds) {
        await(sleep(seconds));
        return result(Resp.NO_ARRAY);
    }
}
