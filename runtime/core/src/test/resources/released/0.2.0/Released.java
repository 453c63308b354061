import static dev.fermata.Asyncio.*;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.*;
import dev.fermata.annotations.Async;
import java.io.StringReader;
import java.util.*;
import java.util.concurrent.*;

/** The source of classes.jar beside it. Its generated code uses each member of the contract that can run. */
public final class Released implements Callable<List<Object>> {
    private final List<Object> told = new ArrayList<>();

    @Override
    public List<Object> call() {
        Loop.withVirtualTime().run(all());
        return told;
    }

    @Async
    private <T> Coroutine<T> later(T value) {
        await(sleep(1));
        return result(value);
    }

    @Async
    private AsyncIterator<String> letters() {
        try {
            emit("a");
            emit(await(later("b")));
            emit("c");
        } finally {
            told.add(await(later("stopped")));
        }
        return end();
    }

    @Async
    private CompletableFuture<Integer> future() {
        return completedFuture(await(later(2)));
    }

    @Async
    private Coroutine<Void> failing() {
        await(sleep(1));
        throw new IllegalStateException();
    }

    @Async
    private Coroutine<Integer> sumOfFive(int extra) {
        extra++;
        try (var reader = new StringReader("")) {
            return result(extra + await(later(5)));
        } finally {
            await(sleep(1));
        }
    }

    @Async
    private AsyncIterator<String> only(String item) {
        emit(item);
        return end();
    }

    @Async
    private AsyncIterator<String> delegating(boolean guarded) {
        if (!guarded) {
            return only("rest");
        }
        try {
            return delegating(false);
        } finally {
            told.add("delegated");
        }
    }

    @Async
    private Coroutine<Void> cancelledInFinally() {
        try {
            throw new IllegalStateException("body");
        } finally {
            await(sleep(10));
        }
    }

    @Async
    private Coroutine<Void> failingToClose() {
        try (AsyncCloseable absent = null;
                AsyncCloseable broken = failure -> failing()) {
            throw new IllegalArgumentException("pending");
        }
    }

    @Async
    private Coroutine<Void> cleanups() {
        for (String item : awaitEach(delegating(true))) {
            told.add(item);
        }
        try (var reader = await(completedFuture(new StringReader("")))) {
            told.add(await(later("opened")));
        }
        try {
            await(failingToClose());
        } catch (IllegalStateException e) {
            told.add(e.getSuppressed()[0].getMessage());
        }
        Task<Void> task = createTask(async(() -> {
            try {
                await(cancelledInFinally());
            } catch (CancelledError e) {
                told.add(e.getSuppressed()[0].getMessage());
            }
        }));
        await(sleep(1));
        task.cancel();
        await(sleep(1));
        return done();
    }

    @Async
    private Coroutine<Void> all() {
        await(cleanups());
        for (String letter : awaitEach(letters())) {
            told.add(letter);
            if (letter.equals("b")) {
                break;
            }
        }
        told.add(await(future()));
        told.add(await(sumOfFive(1)));
        List<String> empty = await(later(new ArrayList<>()));
        told.add(empty);
        var point = await(async(() -> new Object() {
            final int x = 3;
        }));
        record Name(String text) {}
        Name name = new Name("local");
        await(sleep(1));
        told.add(point.x + name.text());
        try (var reader = new StringReader("")) {
            if (await(later((Object) "text")) instanceof String text && await(later(true))) {
                told.add(text);
            }
        }
        Object found = "found";
        while (!(found instanceof String word)) {
            await(sleep(1));
        }
        await(sleep(1));
        told.add(word);
        told.add(List.of(this).get(0).new Inner(await(later(4))).value);
        try {
            await(failing());
        } catch (IllegalStateException e) {
            told.add(e.getStackTrace()[1]);
        }
        try {
            await(waitFor(later("late"), 0.5));
        } catch (TimeoutError e) {
            told.add(e.getStackTrace()[0]);
        }
        return done();
    }

    private final class Inner {
        final int value;

        Inner(int value) {
            this.value = value;
        }
    }
}
