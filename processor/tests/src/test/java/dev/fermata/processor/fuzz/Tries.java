package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Access;
import java.util.ArrayList;
import java.util.List;

/** Makes try statements. */
final class Tries {
    /** No clause takes all that a later one does. */
    private static final List<String> CAUGHT = List.of(
            "Boom",
            "NullPointerException | ArithmeticException",
            "CancelledError",
            "RuntimeException | AssertionError",
            "Exception",
            "Throwable");

    private final Generator g;

    Tries(Generator generator) {
        g = generator;
    }

    /** Keeps a program going after a failure. */
    Node shielded(Scope scope) {
        return g.fill(scope, "try {\n$open} catch (Exception | AssertionError e) {\nsay(e);\n}");
    }

    Node open(Scope scope) {
        return attempt(scope, "$open", "$body", g.oneIn(2) ? "$open" : "");
    }

    Node closed(Scope scope) {
        return g.oneIn(3)
                ? attempt(scope, "$body", "$body", "$closed")
                : attempt(scope, "$closed", "$closed", g.oneIn(3) ? "" : "$open");
    }

    private Node attempt(Scope scope, String body, String handler, String finalizer) {
        List<Object> parts = new ArrayList<>(List.of("try "));
        Scope inside = scope.copy();
        boolean hasResources = g.oneIn(3);
        if (hasResources) {
            parts.add(
                    g.oneIn(2)
                            ? g.fill(scope, "(%0) ", resource(inside))
                            : g.fill(scope, "(%0; %1) ", resource(inside), resource(inside)));
        }
        parts.add(g.fill(inside, "{\n" + body + "}"));
        int catches = !hasResources && finalizer.isEmpty() ? 1 + g.below(2) : g.below(2);
        for (int i = g.below(CAUGHT.size()); catches > 0 && i < CAUGHT.size(); i += 1 + g.below(2), catches--) {
            parts.add(handler(scope.nested(), CAUGHT.get(i), handler));
        }
        if (!finalizer.isEmpty()) {
            // The comments are where Side makes the blocking program keep a pending failure.
            int id = g.id();
            parts.add(0, "/*try" + id + "*/");
            parts.add(g.fill(scope, " /*finally%0*/finally {\n" + finalizer + "}/*end%0*/", id));
        }
        return Node.of(parts);
    }

    private Node resource(Scope scope) {
        String name = g.name(scope);
        if (scope.canAwait && g.oneIn(4)) {
            return g.fill(scope, "var %0 = new AsyncResource($boolean)", name);
        }
        Node value = g.fill(scope, g.pick("open($int, false)", "open($int, $boolean)", "openOrNull($boolean)"));
        if (scope.canAwait && g.oneIn(3)) {
            value = g.await(scope, g.fill(scope, "later(%0)", value));
        }
        scope.declare(name, "(\"\" + " + name + ")", Type.STRING, Access.FIXED);
        return g.fill(scope, g.pick("var %0 = %1", "Resource %0 = %1"), name, value);
    }

    private Node handler(Scope scope, String caught, String body) {
        String name = g.name(scope);
        scope.declare(name, "show(" + name + ")", Type.STRING, Access.FIXED);
        String rethrow = g.oneIn(3) ? "if ($boolean) throw %1;\n" : "";
        return g.fill(scope, " catch (%0 %1) {\n" + rethrow + body + "}", caught, name);
    }
}
