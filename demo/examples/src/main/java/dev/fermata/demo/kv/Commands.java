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
import java.util.regex.Pattern;

/** The data and the commands. Nothing is locked, since another task can run only at an await. */
final class Commands {
    private static final int MAX_NAME_LENGTH = 128;

    /** Every repeat has a bound, since matching and parsing hold up all clients. */
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(\\d{1,32}(\\.\\d{0,32})?|\\.\\d{1,32})([eE][+-]?\\d{1,3})?");

    private final Map<String, String> values = new HashMap<>();
    private final Map<String, Items> lists = new HashMap<>();

    /** A list. It exists while it has items or somebody waits for one. */
    private static final class Items {
        final AsyncQueue<String> queue = new AsyncQueue<>();
        int waiters;
    }

    /** Gives the reply. A command that waits races {@code hangUp}, so that a client who has left takes no item. */
    Coroutine<String> execute(List<String> request, Coroutine<String> hangUp) {
        String name = name(request);
        int size = request.size();
        if (name.equals("ping") && size <= 2) {
            return result(size == 1 ? Replies.PONG : Replies.value(request.get(1)));
        } else if (name.equals("set") && size == 3) {
            values.put(request.get(1), request.get(2));
            return result(Replies.OK);
        } else if (name.equals("get") && size == 2) {
            String value = values.get(request.get(1));
            return result(value == null ? Replies.NO_VALUE : Replies.value(value));
        } else if (name.equals("rpush") && size >= 3) {
            AsyncQueue<String> queue = list(request.get(1)).queue;
            request.subList(2, size).forEach(queue::offer);
            return result(Replies.integer(queue.size()));
        } else if (name.equals("blpop") && size >= 3) {
            return popFirst(request.subList(1, size - 1), request.get(size - 1), hangUp);
        }
        return result(Replies.error("unknown command, or wrong number of arguments, for '" + name + "'"));
    }

    /** The command's name in lower case, cut short because an error repeats it. */
    static String name(List<String> request) {
        String word = request.get(0);
        return word.substring(0, Math.min(word.length(), MAX_NAME_LENGTH)).toLowerCase(Locale.ROOT);
    }

    private Items list(String key) {
        return lists.computeIfAbsent(key, absent -> new Items());
    }

    private Coroutine<String> popFirst(List<String> keys, String timeout, Coroutine<String> hangUp) {
        double seconds = DECIMAL.matcher(timeout).matches() ? Double.parseDouble(timeout) : Double.NaN;
        if (!Double.isFinite(seconds) || seconds < 0) {
            return result(Replies.error("the timeout must be a number of seconds, 0 or more"));
        }
        // The losers of a race are cancelled before they next run, so at most one item is taken.
        // The pops start first, so an item that is already there beats the timeout and the hang-up.
        List<Coroutine<String>> rivals = new ArrayList<>();
        keys.forEach(key -> rivals.add(pop(key)));
        rivals.add(giveUpAfter(seconds == 0 ? Double.POSITIVE_INFINITY : seconds));
        rivals.add(hangUp);
        return race(rivals);
    }

    @Async
    private Coroutine<String> pop(String key) {
        Items items = list(key);
        items.waiters++;
        try {
            return result(Replies.pair(key, await(items.queue.take())));
        } finally {
            if (--items.waiters == 0 && items.queue.size() == 0) {
                lists.remove(key);
            }
        }
    }

    @Async
    private static Coroutine<String> giveUpAfter(double seconds) {
        await(sleep(seconds));
        return result(Replies.NO_ARRAY);
    }
}
