package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;

import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compiled classes call these by name, so none may leave the list. */
final class SurfaceTest {
    @Test
    void theSurfaceIsTheListedOne() {
        assertThat(Stream.of(VertxAsync.class.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(method -> method.toString().replaceAll("public static |\\w+Async\\.|\\b[a-z]\\w*\\.", "")))
                .containsExactly(
                        "Object await(Future)",
                        "Object await(Future,Class) throws Throwable",
                        "Coroutine from(Future)",
                        "Coroutine from(Future,Consumer)",
                        "Future future(Coroutine)",
                        "AsyncIterator iterate(ReadStream)",
                        "AsyncIterator iterate(ReadStream,int)",
                        "Coroutine write(WriteStream,Object)",
                        "Handler route(RouteHandler)");
    }
}
