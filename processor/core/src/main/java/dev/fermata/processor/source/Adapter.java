package dev.fermata.processor.source;

import javax.lang.model.element.ExecutableElement;

/** What a method with {@code @AwaitAdapter}, {@code @ReturnAdapter} or {@code @AsyncBuilder} turns out to be. */
public sealed interface Adapter permits AwaitAdapter, Builder, ReturnAdapter, Adapter.Invalid {
    /** The annotated method. */
    ExecutableElement method();

    /** As messages name it. */
    default String name() {
        return Signatures.owner(method()).getQualifiedName() + "." + method().getSimpleName();
    }

    /**
     * One that generated code couldn't call.
     *
     * @param problem what its author has to write
     */
    record Invalid(ExecutableElement method, String problem) implements Adapter {}
}
