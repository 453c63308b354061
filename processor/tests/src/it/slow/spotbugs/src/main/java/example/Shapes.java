package example;

import static dev.fermata.Asyncio.*;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.TaskGroup;
import dev.fermata.annotations.Async;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Correct code, in shapes that the golden files lack. */
abstract class Shapes {
    abstract Coroutine<String> name();

    abstract Coroutine<Integer> number();

    abstract AsyncCloseable connect();

    abstract void use(Object value);

    @Async
    Coroutine<String> namesOfTheRuntimesFields(String state, int depth, Object caller) {
        String slot = await(name());
        await(sleep(0));
        return result(state + depth + caller + slot);
    }

    @Async
    static Coroutine<Integer> withoutAnAwait(int number) {
        return result(number + 1);
    }

    @Async
    CompletableFuture<String> localsThatDieEarly(List<String> names, int[] numbers) {
        String first = await(name());
        use(first.trim());
        long sum = 0;
        for (int number : numbers) {
            double half = number / 2.0;
            use(half);
            sum += await(number());
        }
        for (String name : names) {
            String trimmed = name.trim();
            if (trimmed.isEmpty()) {
                await(sleep(0));
            } else {
                use(await(name()) + trimmed);
            }
        }
        return CompletableFuture.completedFuture("sum " + sum);
    }

    @Async
    Coroutine<Integer> resources(Path file) throws IOException {
        try (Reader reader = Files.newBufferedReader(file);
                var connection = connect();
                var group = TaskGroup.open()) {
            group.createTask(name());
            await(sleep(0));
            return result(reader.read());
        }
    }

    @Async
    Coroutine<Integer> aStreamThatMustBeClosed(Path file) throws IOException {
        await(sleep(0));
        try (InputStream in = new FileInputStream(file.toFile())) {
            await(sleep(0));
            return result(in.read());
        }
    }

    @Async
    Coroutine<String> handlers() {
        for (int attempt = 0; attempt < 3; attempt++) {
            try {
                return result(await(name()));
            } catch (IllegalStateException | IllegalArgumentException failure) {
                await(sleep(attempt));
                use(failure.getMessage());
            } finally {
                await(sleep(0));
            }
        }
        throw new IllegalStateException("no name");
    }

    @Async
    Coroutine<Integer> expressions(Object value) {
        boolean both = value instanceof String text && await(number()) > text.length();
        int chosen = both ? await(number()) : 0;
        int more = switch (await(name())) {
            case "one" -> 1;
            case "two" -> await(number());
            default -> throw new IllegalStateException("unknown");
        };
        do {
            chosen += more;
        } while (await(number()) > chosen);
        return result(chosen);
    }

    @Async
    AsyncIterator<String> relay(AsyncIterator<String> names) {
        for (String name : awaitEach(names)) {
            emit(name);
        }
        return end();
    }

    Coroutine<String> block(String prefix) {
        return async(() -> {
            String first = await(name());
            return prefix + first + await(name());
        });
    }

    interface Greeter {
        Coroutine<String> name();

        @Async
        default Coroutine<String> greet(String greeting) {
            String name = await(name());
            await(sleep(0));
            return result(greeting + name);
        }
    }

    static final class Cell<T> {
        @Async
        Coroutine<T> later(T value) {
            await(sleep(0));
            return result(value);
        }
    }
}
