package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;

import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compiled classes call these by name, so none may leave the list. */
final class SurfaceTest {
    @Test
    void theSurfaceIsTheListedOne() {
        assertThat(Stream.of(ReactorAsync.class.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(method -> method.toString().replaceAll("public static |\\w+Async\\.|\\b[a-z]\\w*\\.", "")))
                .containsExactly(
                        "Object await(Mono)",
                        "Object await(Mono,Class) throws Throwable",
                        "Coroutine from(Mono)",
                        "Coroutine subscribeNow(Mono)",
                        "AsyncIterator iterate(Publisher)",
                        "AsyncIterator iterate(Publisher,int)",
                        "Mono mono(Callable)",
                        "Flux flux(Callable)");
    }
}
