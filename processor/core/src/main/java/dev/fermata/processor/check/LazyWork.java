package dev.fermata.processor.check;

import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.ReturnAdapter;
import dev.fermata.processor.source.SourceFile;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A kind of value that does nothing until it is run.
 *
 * @param key that of the warning for dropping one
 * @param fix how to run it
 * @param fixInFunction how to run one that a void lambda makes
 * @param fixForValue how to run one that stands where its value should
 */
record LazyWork(String noun, String key, String fix, String fixInFunction, String fixForValue) {
    private static final String AWAIT_IT = "Write await(...) around it.";

    static final LazyWork COROUTINE = new LazyWork(
            "coroutine",
            "dropped-coroutine",
            "Write await(...) to run it here, or createTask(...) to run it in the background.",
            "Await it in a for loop in async code, or write a lambda that gives it to createTask(...).",
            AWAIT_IT);

    static final LazyWork GENERATOR = new LazyWork(
            "generator",
            "dropped-generator",
            "Write for (var item : awaitEach(...)) to run it.",
            "Loop over it with awaitEach(...) in async code.",
            "Take its items with for (var item : awaitEach(...)).");

    /** Subtypes don't count: an {@code AsyncQueue} is an {@code AsyncIterator}, but no work that waits to be run. */
    static @Nullable LazyWork of(SourceFile file, TypeMirror type) {
        TypeMirror erased = erased(file, type);
        if (Api.is(erased, Api.COROUTINE)) {
            return COROUTINE;
        }
        return Api.is(erased, Api.ASYNC_ITERATOR) ? GENERATOR : null;
    }

    /** The work that another library's type is, if its adapter runs the body only for a subscriber. */
    static @Nullable LazyWork adapted(SourceFile file, TypeMirror type) {
        TypeMirror erased = erased(file, type);
        ReturnAdapter adapter = file.returnAdapter(erased);
        if (adapter == null || !adapter.isCold()) {
            return null;
        }
        String noun = file.types().asElement(erased).getSimpleName().toString();
        if (adapter.kind() == AsyncBody.Kind.GENERATOR) {
            String fix = "Return it, subscribe to it, or write for (var item : awaitEach(%s(...))) in async code."
                    .formatted(adapter.via().getSimpleName());
            String items = "Take its items with for (var item : awaitEach(%s(...)))."
                    .formatted(adapter.via().getSimpleName());
            return new LazyWork(noun, GENERATOR.key, fix, fix, items);
        }
        return new LazyWork(
                noun,
                COROUTINE.key,
                "Await it, return it, or subscribe to it.",
                "Await it in a for loop in async code, or write a lambda that subscribes to it.",
                AWAIT_IT);
    }

    private static TypeMirror erased(SourceFile file, TypeMirror type) {
        return switch (type.getKind()) {
            case DECLARED, TYPEVAR, WILDCARD, INTERSECTION -> file.types().erasure(type);
            default -> type;
        };
    }
}
