package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls that fit more than one form of a combinator take the one for {@code Awaitable}, whatever is imported. */
final class OverloadsTest {
    private static final List<String> OTHERS = List.of(
            "dev.fermata.reactor.ReactorAsync",
            "dev.fermata.mutiny.MutinyAsync",
            "dev.fermata.vertx.VertxAsync",
            "reactor.core.publisher.Mono");

    /** These have no combinators, so they are imported into every other mix. */
    private static final String SMALL_ADAPTERS = """
            import static dev.fermata.grpc.GrpcAsync.*;
            import static dev.fermata.guava.GuavaAsync.*;
            import static dev.fermata.netty.NettyAsync.*;
            import static dev.fermata.rxjava.RxAsync.*;
            """;

    private static final String CALLS = """
            import dev.fermata.*;
            import java.time.Duration;
            import java.util.*;
            import java.util.function.*;
            import java.util.stream.*;
            class Calls%d {
              static <T> T any() { return null; }
              static <A, B> List<B> map(List<A> all, Function<A, B> each) { return null; }
              static <B> B timed(Function<String, B> work) { return null; }
              static Coroutine<String> work(Object input) { return null; }
              @SuppressWarnings({"rawtypes", "unchecked"})
              void calls(List<String> ids, List raw, Coroutine<String>[] array, Task<String> task) {
                Object[] all = {
                  gather(), gatherSettled(), race(),
                  gather(List.of()), gatherSettled(new ArrayList<>()), race(Collections.emptyList()),
                  gather(raw), gather(array), gather(work(1)), gather(work(1), task, any()),
                  gather(map(ids, id -> work(id))), race(map(ids, id -> work(id))),
                  gather(ids.stream().map(id -> work(id)).collect(Collectors.toList())),
                  gather(ids.stream().map(id -> work(id)).toArray(size -> new Coroutine[size])),
                  waitFor(timed(name -> work(name)), 1), waitFor(any(), Duration.ZERO), waitFor(null, 0.5),
                  shield(timed(name -> work(name))), shield(null),
                  zip(result(1), any(), (a, b) -> a),
                  createTask(() -> work(1)), createTask(Asyncio::done), createTask(work(1)),
                  Stream.of(task).map(Asyncio::shield).toList(),
                  Stream.of(work(1)).map(Asyncio::createTask).toList(),
                  %s
                };
              }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void noMixOfStaticImportsMakesACallAmbiguous() throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", folder.toString(), "-cp", System.getProperty("java.class.path")));
        for (int mix = 0; mix < 1 << OTHERS.size(); mix++) {
            arguments.add(Files.writeString(folder.resolve("Calls" + mix + ".java"), source(mix))
                    .toString());
        }
        var messages = new ByteArrayOutputStream();

        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));

        assertThat(messages.toString(Charset.defaultCharset())).isEmpty();
        assertThat(status).isEqualTo(0);
    }

    private static String source(int mix) {
        List<String> imported = Stream.concat(
                        Stream.of("dev.fermata.Asyncio"),
                        IntStream.range(0, OTHERS.size())
                                .filter(i -> (mix >> i & 1) == 1)
                                .mapToObj(OTHERS::get))
                .toList();
        String zip = imported.contains("reactor.core.publisher.Mono")
                ? "zip(just(1), just(2), Integer::sum).block()"
                : "zip(any(), any(), (a, b) -> a)";
        return String.join(
                        "",
                        imported.stream()
                                .map("import static %s.*;\n"::formatted)
                                .toList())
                + (Integer.bitCount(mix) % 2 == 0 ? SMALL_ADAPTERS : "")
                + CALLS.formatted(mix, zip);
    }
}
