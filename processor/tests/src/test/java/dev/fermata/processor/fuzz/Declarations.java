package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Access;
import dev.fermata.processor.fuzz.Scope.Body;

/** Makes statements that add to their scope. What they declare is definitely assigned when they end. */
final class Declarations {
    private final Generator g;

    Declarations(Generator generator) {
        g = generator;
    }

    Node next(Scope scope) {
        String name = g.name(scope);
        return switch (g.below(14)) {
            case 0, 1 -> blank(scope, name);
            case 2 -> constant(scope, name);
            case 3, 4 -> unspeakable(scope, name);
            case 5 -> function(scope, name);
            case 6 -> localClass(scope);
            case 7 -> matched(scope);
            case 8 -> several(scope, name);
            default -> initialised(scope, name);
        };
    }

    private Node initialised(Scope scope, String name) {
        Type type = g.type();
        Access access = g.localAccess();
        Node value = g.expressions.of(scope, type);
        String template = access == Access.FIXED
                ? g.pick("%0 %1 = %2;", "final %0 %1 = %2;", "var %1 = %2;")
                : g.pick("%0 %1 = %2;", "%0 %1 = %2;", "var %1 = (%0) %2;");
        scope.declare(name, type, access);
        return g.fill(scope, template, type, name, value);
    }

    private Node several(Scope scope, String name) {
        Node first = g.fill(scope, "$int");
        scope.declare(name, Type.INT, g.localAccess());
        String second = g.name(scope);
        Node both = g.fill(scope, "int %0 = %1, %2[] = {$int, $int};", name, first, second);
        scope.declare(second, Type.INTS, g.localAccess());
        return both;
    }

    private Node blank(Scope scope, String name) {
        Type type = g.type();
        Access access = g.localAccess();
        String assignment = access == Access.MUTABLE && g.oneIn(2)
                ? g.pick(
                        "try {\n$open%1 = %2;\n} catch (RuntimeException caught$id) {\n%1 = %3;\n}",
                        "do {\n%1 = %2;\n} while (again($id) && $boolean);")
                : g.pick(
                        "$open%1 = %2;",
                        "if ($boolean) {\n$open%1 = %2;\n} else {\n%1 = %3;\n}",
                        "/*try%4*/try {\n%1 = %2;\n} /*finally%4*/finally {\n$open}/*end%4*/",
                        "if (!(now($boolean) && second(%1 = %2, true))) {\nthrow new Boom($id);\n}",
                        "switch ($int) {\ncase 1 -> %1 = %2;\ndefault -> %1 = %3;\n}");
        Node made = g.fill(
                scope,
                (access == Access.FIXED && g.oneIn(2) ? "final " : "") + "%0 %1;\n"
                        + assignment.replace("$open%1 = %2;", "{\n$open}\n%1 = %2;"),
                type,
                name,
                g.expressions.of(scope, type),
                g.expressions.of(scope, type),
                g.id());
        scope.declare(name, type, access);
        return made;
    }

    /** Constants narrow, label cases and are interned only while they stay constants. */
    private Node constant(Scope scope, String name) {
        if (g.oneIn(2)) {
            scope.declare(name, Type.STRING, Access.FIXED)
                    .declare(name, "(" + name + " + 1 == \"k1\")", Type.BOOLEAN, Access.FIXED);
            return g.fill(scope, "final String %0 = \"k\";", name);
        }
        scope.declare(name, Type.INT, Access.FIXED)
                .declare(name, "(again(0) ? 'c' : " + name + ")", Type.CHAR, Access.FIXED)
                .declare(name, "(switch (now(98)) { case " + name + " -> 1; default -> 0; })", Type.INT, Access.FIXED);
        return g.fill(scope, g.pick("final int %0 = 97 + 1;", "final var %0 = 98;"), name);
    }

    /** A variable whose type is anonymous, an intersection or made from a capture. */
    private Node unspeakable(Scope scope, String name) {
        record Form(String value, String use, Type type, Access access) {}
        Form form = g.pick(
                new Form("new Object() {\nint count = %1;\n}", ".count", Type.INT, Access.SHARED),
                new Form("new Cell($int) {\nint more() { return %1; }\n}", ".more()", Type.INT, Access.FIXED),
                new Form("List.of(new Object() {\nint count = %1;\n})", ".get(0).count", Type.INT, Access.SHARED),
                new Form("$boolean ? $String : new StringBuilder(\"sb\")", ".length()", Type.INT, Access.FIXED),
                new Form("(Supplier<String> & Marker) Script::word", ".get()", Type.STRING, Access.FIXED),
                new Form("List.of($Integer, $double)", ".get(1).intValue()", Type.INT, Access.FIXED),
                new Form("wildcard($Cell)", ".get(0).number", Type.INT, Access.SHARED),
                new Form("wildcard($Cell).get(0)", ".text", Type.STRING, Access.SHARED));
        Node inner = g.expressions.of(scope.method(Body.PLAIN, Type.INT), Type.INT);
        Node value = g.fill(scope, form.value, name, inner);
        if (scope.canAwait && g.oneIn(3)) {
            value = g.await(scope, g.fill(scope, g.pick("later(%0)", "result(%0)"), value));
        }
        scope.declare(name, name + form.use, form.type, form.access);
        return g.fill(scope, "var %0 = %1;", name, value);
    }

    private Node function(Scope scope, String name) {
        Scope lambda = scope.lambda(Body.PLAIN, Type.INT);
        String parameter = g.name(lambda);
        lambda.declare(parameter, Type.INT, g.localAccess());
        Node value = g.oneOf(
                () -> g.fill(lambda, "%0 -> $int", parameter),
                () -> g.fill(lambda, "%0 -> {\n$closed}", parameter),
                () -> g.fill(scope, "$Cell::add"));
        scope.declare(name, name + ".applyAsInt(2)", Type.INT, Access.FIXED);
        return g.fill(scope, "IntUnaryOperator %0 = %1;", name, value);
    }

    private Node localClass(Scope scope) {
        String name = "Local" + g.id();
        boolean isRecord = g.oneIn(3);
        Scope method = scope.method(Body.PLAIN, Type.INT);
        Node declaration = isRecord
                ? g.fill(scope, "record %0(int given) {\nint get() { return given + 1; }\n}", name)
                : g.fill(method, """
                        class %0 {
                        final int given;
                        %0(int given) { this.given = given; }
                        int get() { return given + $int; }
                        }""", name);
        String instance = g.name(scope);
        Node made = g.fill(scope, "%0\n%1 %2 = new %1($int);", declaration, name, instance);
        scope.declare(name, "new " + name + "(2).get()", Type.INT, Access.FIXED)
                .declare(instance, instance + ".get()", Type.INT, Access.FIXED);
        return made;
    }

    /** Pattern variables that flow out of their statement. */
    private Node matched(Scope scope) {
        Scope before = scope.nested();
        if (g.oneIn(2)) {
            return g.fill(before, "if (!%0) {\n$closed}", g.expressions.instanceOf(before, scope));
        }
        // JDKs disagree on whether a break to an outer statement stops the variable.
        before.jumps.removeIf(jump -> jump.startsWith("break"));
        String name = "m" + g.id();
        scope.declare(name, Type.STRING, g.localAccess());
        return g.fill(
                before.jumpingTo("continue"),
                "while (!((again($id) ? object($int) : $String + \"\") instanceof String %0)) {\n$body}",
                name);
    }
}
