package dev.fermata.processor.fuzz;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What code at one place may read, assign, declare and jump to. */
final class Scope {
    enum Access {
        /** A local that may be reassigned, and so can't be captured. */
        MUTABLE,
        /** Final in effect. */
        FIXED,
        /** A field, which may be assigned from anywhere. */
        SHARED
    }

    /** How a body gives its value. */
    enum Body {
        ASYNC_METHOD,
        ASYNC_BLOCK,
        GENERATOR,
        PLAIN
    }

    /** A way to a value through a name, such as {@code a}, {@code a.count} or {@code a.get()}. */
    record Variable(String name, String text, Type type, Access access) {}

    final List<Variable> variables = new ArrayList<>();
    final Set<String> takenNames = new HashSet<>();

    /** The break and continue statements that are legal here. */
    final List<String> jumps = new ArrayList<>();

    Body body = Body.PLAIN;
    boolean canAwait;

    /** Null in a body with no value. */
    Type returns;

    /** Null outside a switch expression. */
    Type yields;

    int depth;

    Scope nested() {
        Scope inner = copy();
        inner.depth++;
        return inner;
    }

    Scope copy() {
        Scope inner = new Scope();
        inner.variables.addAll(variables);
        inner.takenNames.addAll(takenNames);
        inner.jumps.addAll(jumps);
        inner.body = body;
        inner.canAwait = canAwait;
        inner.returns = returns;
        inner.yields = yields;
        inner.depth = depth;
        return inner;
    }

    /** For a guard, which like a lambda sees only the locals that are final in effect. */
    Scope capturing() {
        Scope inner = nested();
        inner.variables.removeIf(variable -> variable.access == Access.MUTABLE);
        return inner;
    }

    Scope lambda(Body kind, Type value) {
        Scope inner = capturing();
        inner.jumps.clear();
        inner.body = kind;
        inner.canAwait = kind != Body.PLAIN;
        inner.returns = value;
        inner.yields = null;
        return inner;
    }

    /** For a method of a class declared here, whose locals may hide ours. */
    Scope method(Body kind, Type value) {
        Scope inner = lambda(kind, value);
        inner.takenNames.clear();
        return inner;
    }

    Scope jumpingTo(String... targets) {
        Scope inner = nested();
        inner.jumps.addAll(List.of(targets));
        return inner;
    }

    /** Async bodies are all declared to throw Exception. */
    boolean canThrowChecked() {
        return body != Body.PLAIN;
    }

    /** Takes a name, and hides what it meant before, without making anything readable. */
    void reserve(String name) {
        takenNames.add(name);
        variables.removeIf(variable -> variable.name.equals(name));
    }

    Scope declare(String name, Type type, Access access) {
        return declare(name, name, type, access);
    }

    Scope declare(String name, String text, Type type, Access access) {
        variables.add(new Variable(name, text, type, access));
        return this;
    }
}
