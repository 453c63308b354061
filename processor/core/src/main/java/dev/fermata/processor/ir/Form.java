package dev.fermata.processor.ir;

import com.palantir.javapoet.TypeName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a body's step and the class for its state are declared. */
public sealed interface Form {
    /** A lambda and an anonymous class, in the place of an async block. */
    record Block() implements Form {}

    /** A lambda and a local class, for a method that can't have {@link Members}. */
    record LocalClass(String className) implements Form {}

    /**
     * A private method and a private class beside the user's method. A call then makes just one object.
     *
     * @param receiver null for a static method
     * @param typeParameters the method's own, as it declares them, or nothing
     * @param typeArguments their names, or nothing
     * @param parameters the type of each of the method's, by its name
     */
    record Members(
            String className,
            String stepName,
            @Nullable Receiver receiver,
            String typeParameters,
            String typeArguments,
            Map<String, TypeName> parameters)
            implements Form {}

    /**
     * The field that holds {@code this}.
     *
     * @param isGeneric whether its class has type variables in scope, which a static class couldn't name
     */
    record Receiver(String name, TypeName type, boolean isGeneric) {}
}
