package dev.fermata.mutiny;

import static com.google.common.truth.Truth.assertThat;

import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compiled classes call these by name, so none may leave the list. */
final class SurfaceTest {
    @Test
    void theSurfaceIsTheListedOne() {
        assertThat(Stream.of(MutinyAsync.class.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(method -> method.toString().replaceAll("public static |\\w+Async\\.|\\b[a-z]\\w*\\.", "")))
                .containsExactly(
                        "Object await(Uni)",
                        "Object await(Uni,Class) throws Throwable",
                        "Coroutine from(Uni)",
                        "AsyncIterator iterate(Multi)",
                        "AsyncIterator iterate(Multi,int)",
                        "Uni uni(Callable)",
                        "Multi multi(Callable)");
    }
}
