package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Body;
import java.util.List;

/**
 * Carries values across awaits whose types are hard to write: captures, intersections, inaccessible and anonymous
 * classes, and classes whose names mean something else. Each is then used in a way that needs its type.
 */
final class Unwritable {
    /** What each program declares, to hide the names of {@link Oddities}. */
    static final String MEMBERS = "interface Item {}";

    /**
     * A type.
     *
     * @param values expressions that have it, or that have it when they are joined
     * @param uses expressions of type int, with a value as {@code %0}
     * @param isCastable whether Java lets a generic method give it back
     */
    private record Kind(List<String> values, List<String> uses, boolean isCastable) {
        Kind(String values, String uses, boolean isCastable) {
            this(List.of(values.split(" \\| ")), List.of(uses.split(" \\| ")), isCastable);
        }
    }

    private static final String SIZED = "%0.size() | measure(%0, $int)";
    private static final String ELEMENT = "%0.get($int & 0).size()";
    private static final String LIST = ELEMENT + " | first(%0, $int)";
    private static final List<Kind> KINDS = List.of(
            new Kind("new Small($int) | new Large($int)", SIZED + " | both(%0, $int)", true),
            new Kind("List.of(new Small($int)) | List.of(new Large($int))", LIST, true),
            new Kind("List.of(new Small($int), new Large(1))", LIST + " | both(%0.get(0), $int)", true),
            new Kind("joined(List.of(new Small($int)), List.of(new Large($int)))", LIST, true),
            new Kind("table($int).get(\"k\")", ELEMENT, true),
            new Kind("table($int).get(\"k\").get(0)", SIZED, true),
            new Kind("table($int).entrySet()", "%0.iterator().next().getValue().get($int & 1).size()", true),
            new Kind("Optional.of(item($int)) | Optional.of(new Large($int))", "%0.get().size()", true),
            new Kind("item($int)", SIZED, true),
            new Kind("probeState($int)", SIZED, true),
            new Kind("secret($int)", "reveal(%0, $int) | measure(%0, $int)", false),
            new Kind("secrets($int)", "reveal(%0, $int) | measure(%0[$int & 1], $int)", false),
            new Kind("secretList($int)", "reveal(%0, $int) | %0.size()", true),
            new Kind("now(\"a\" + $int) | new StringBuilder(\"b\")", "%0.charAt($int & 0) + 0", true),
            new Kind("List.of(boxed($int)) | List.of(0.5)", "%0.get($int & 0).intValue()", true));

    private final Generator g;

    Unwritable(Generator generator) {
        g = generator;
    }

    /** An int that comes from such a value. */
    Node number(Scope scope) {
        Kind kind = g.pick(KINDS);
        return use(scope, kind, value(scope, kind));
    }

    Node statement(Scope outer) {
        Scope scope = outer.nested();
        Kind kind = g.pick(KINDS);
        String name = "odd" + g.id();
        return g.oneOf(
                () -> g.fill(scope, "say(%0);", number(scope)),
                () -> g.fill(
                        scope, "{\nvar %0 = %1;\n$open say(%2);\n}", name, value(scope, kind), use(scope, kind, name)),
                () -> forEach(scope, kind, name),
                () -> anonymous(scope, name),
                () -> hiding(scope, kind, name));
    }

    private Node use(Scope scope, Kind kind, Object value) {
        return g.fill(scope, "(" + g.pick(kind.uses) + ")", value);
    }

    private Node value(Scope outer, Kind kind) {
        Scope scope = outer.nested();
        if (g.stops(scope)) {
            return leaf(scope, kind);
        }
        return g.oneOf(
                () -> leaf(scope, kind),
                () -> g.fill(scope, "($boolean ? %0 : %1)", value(scope, kind), leaf(scope, kind)),
                () -> g.fill(
                        scope,
                        "(switch ($int) {\ncase 1 -> %0;\ndefault -> {\nsay($int);\nyield %1;\n}\n})",
                        leaf(scope, kind),
                        value(scope, kind)),
                () -> scope.canAwait && kind.isCastable ? throughFinally(scope, kind) : leaf(scope, kind));
    }

    private Node leaf(Scope scope, Kind kind) {
        Node value = g.fill(scope, g.pick(kind.values));
        return scope.canAwait && kind.isCastable && g.oneIn(2)
                ? g.await(scope, g.fill(scope, "later(%0)", value))
                : value;
    }

    private Node throughFinally(Scope outer, Kind kind) {
        Scope scope = outer.lambda(Body.ASYNC_BLOCK, null);
        return block(scope, leaf(scope, kind), leaf(scope, kind));
    }

    /** The comments are where {@link Side} makes the blocking program keep a pending failure. */
    private Node block(Scope scope, Object early, Object late) {
        return g.fill(scope, """
                await(async(() -> {
                if ($boolean) return %0;
                /*try%2*/try {
                return %1;
                } /*finally%2*/finally {
                await(later($int));
                }/*end%2*/
                }))""", early, late, g.id());
    }

    private Node forEach(Scope scope, Kind kind, String name) {
        Scope body = scope.jumpingTo("break", "continue");
        String loop = "for (%0 %1 : %2) {\n$open say(%3);\n}";
        // Plain javac refuses a loop variable whose inferred type mentions an inaccessible class.
        if (kind.values.get(0).startsWith("secret")) {
            return g.fill(body, loop, "Sized", name, g.fill(scope, "secrets($int)"), name + ".size()");
        } else if (kind.uses.contains(ELEMENT)) {
            return g.fill(body, loop, "var", name, value(scope, kind), g.fill(scope, "measure(%0, $int)", name));
        }
        Node source = g.fill(scope, "Arrays.asList(%0, %1)", leaf(scope, kind), leaf(scope, kind));
        return g.fill(body, loop, "var", name, source, use(scope, kind, name));
    }

    private Node anonymous(Scope scope, String name) {
        Kind kind = new Kind(name + ".get(0) | " + name + ".get($int & 0)", "%0.count | %0.plus($int)", true);
        String object = "new Object() {\nint count = 3;\nint plus(int more) { return count += more; }\n}";
        Node made = scope.canAwait && g.oneIn(3)
                ? block(scope.lambda(Body.ASYNC_BLOCK, null), "null", object)
                : g.fill(scope, object);
        return g.fill(scope, "{\nvar %0 = List.of(%1);\nsay(%2);\n}", name, made, use(scope, kind, value(scope, kind)));
    }

    /** Gives a name a second meaning, around code that needs the first. */
    private Node hiding(Scope scope, Kind kind, String name) {
        String hidden = g.pick("Item", "Sized", "Record", "Iterator", "Number", "Step", "StateMachine", "Override");
        if (!scope.canAwait || g.oneIn(2)) {
            return g.fill(
                    scope,
                    "{\nvar %0 = %1;\nclass %2 {}\nsay(%3, %4);\n}",
                    name,
                    value(scope, kind),
                    scope.takenNames.add(hidden) ? hidden : "Unused" + g.id(),
                    use(scope, kind, name),
                    number(scope));
        }
        Scope method = scope.method(Body.ASYNC_METHOD, Type.INT);
        return g.fill(scope, """
                say(await(new Object() {
                class %0 {}
                @Async <%0> Coroutine<%0> echo(%0 %1) throws Exception {
                say(%2);
                return result(second(%1, now(true) ? await(later(%1)) : %1));
                }
                }.echo($int)));""", hidden, name, number(method));
    }
}
