package dev.fermata.vertx;

import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpServerResponse;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Ends things through methods that can't be linked to: {@code reset} has another return type in each major version. */
final class Resets {
    private Resets() {}

    static void reset(HttpClientRequest request) {
        try {
            // Vert.x would log the reset as a failure that nobody handled.
            request.exceptionHandler(ownReset -> {});
        } catch (IllegalStateException sent) {
            // Then only its response hears of it.
        }
        call(HttpClientRequest.class, "reset", request);
    }

    /** Its response fails with that cause. */
    static void reset(HttpClientRequest request, Throwable cause) {
        try {
            call(HttpClientRequest.class.getMethod("reset", long.class, Throwable.class), request, 0L, cause);
        } catch (NoSuchMethodException otherVersion) {
            reset(request);
        }
    }

    static void reset(HttpServerResponse response) {
        call(HttpServerResponse.class, "reset", response);
    }

    private static void call(Class<?> type, String name, Object target) {
        try {
            call(type.getMethod(name), target);
        } catch (NoSuchMethodException otherVersion) {
            throw new LinkageError("This Vert.x has no " + type.getSimpleName() + "." + name + "()", otherVersion);
        }
    }

    static void call(Method method, Object target, Object... arguments) {
        try {
            method.invoke(target, arguments);
        } catch (IllegalAccessException | InvocationTargetException failure) {
            throw new IllegalStateException(
                    method + " failed", failure instanceof InvocationTargetException ? failure.getCause() : failure);
        }
    }
}
