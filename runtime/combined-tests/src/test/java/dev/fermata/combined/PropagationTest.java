package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.CallbackDecorator;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Context on its way between a framework and the thread-locals of a body.
 *
 * @see "Semantics: A framework's context goes both ways"
 */
final class PropagationTest {
    private static final ThreadLocal<String> SPAN = new ThreadLocal<>();
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    @BeforeEach
    void register() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("span", SPAN);
    }

    @AfterEach
    void forget() {
        Hooks.disableAutomaticContextPropagation();
        ContextRegistry.getInstance().removeThreadLocalAccessor("span");
    }

    @Async
    private static Mono<String> span() {
        await(sleep(0));
        return Mono.just(String.valueOf(SPAN.get()));
    }

    @Async
    private static Mono<List<String>> layers() {
        String first = SPAN.get();
        SPAN.set("changed");
        return Mono.just(List.of(
                first, await(span().hide()), await(span().contextWrite(Context.of("span", "proxy's"))), SPAN.get()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBodyHasTheLatestValueOfTheContextOrOfItsParent(boolean isAutomatic) {
        if (isAutomatic) {
            Hooks.enableAutomaticContextPropagation();
        }
        assertThat(layers().contextWrite(Context.of("span", "request's")).block())
                .containsExactly("request's", "changed", "proxy's", "changed")
                .inOrder();
        assertThat(span().block()).isEqualTo("null");
    }

    @ParameterizedTest
    @CsvSource({"false, none", "true, child"})
    void anAwaitPutsTheTasksValuesInTheContextAsBlockDoes(boolean isAutomatic, String sent) {
        if (isAutomatic) {
            Hooks.enableAutomaticContextPropagation();
        }
        Mono<String> call = Mono.deferContextual(context -> Mono.just(context.getOrDefault("span", "none")));
        assertThat(run(async(() -> {
                    SPAN.set("child");
                    return await(call);
                })))
                .isEqualTo(sent);
    }

    /** As MicroProfile's context propagation, it captures at the call and leaves nothing on the thread. */
    public static final class Users implements CallbackDecorator {
        @Override
        public <T> Supplier<T> decorate(Supplier<T> work) {
            String user = USER.get();
            return () -> {
                USER.set(user);
                try {
                    return work.get();
                } finally {
                    USER.remove();
                }
            };
        }
    }

    @Async
    private static Uni<List<String>> users() {
        String first = USER.get();
        await(sleepMs(1));
        return Uni.createFrom().item(Arrays.asList(first, USER.get(), await(createTask(async(() -> USER.get())))));
    }

    @Test
    void mutinysDecoratorsWrapEachStepOfABodyAndItsChildren(@TempDir Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(CallbackDecorator.class.getName()), Users.class.getName());
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader application =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, own)) {
            Thread.currentThread().setContextClassLoader(application);
            Infrastructure.reloadCallbackDecorators();
            USER.set("ann");
            Uni<List<String>> work = users();
            USER.remove();
            assertThat(work.await().indefinitely()).containsExactly("ann", "ann", "ann");
        } finally {
            Thread.currentThread().setContextClassLoader(own);
            Infrastructure.reload();
        }
    }
}
