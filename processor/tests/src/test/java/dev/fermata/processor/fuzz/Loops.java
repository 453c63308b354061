package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Access;

/** Makes loops. Each has its bound in text that the shrinker can't take away, so each ends. */
final class Loops {
    private final Generator g;

    Loops(Generator generator) {
        g = generator;
    }

    Node next(Scope outer) {
        if (outer.canAwait && g.oneIn(7)) {
            return awaitEach(outer.copy());
        }
        String label = "loop" + g.id();
        boolean labelled = g.oneIn(2);
        Scope header = outer.copy();
        String[] jumps = labelled
                ? new String[] {"break", "continue", "break " + label, "continue " + label}
                : new String[] {"break", "continue"};
        Node loop = g.oneOf(
                () -> g.fill(header, "while (%0) {\n%1}", condition(header), body(header, jumps)),
                () -> g.fill(header, "do {\n%0} while (%1);", open(header, jumps), condition(header)),
                () -> g.fill(
                        header,
                        g.pick("while (true)", "for (;;)") + " {\nif (!%0) break;\n%1}",
                        condition(header),
                        body(header, jumps)),
                () -> counting(header, jumps),
                () -> each(header, jumps));
        return labelled ? g.fill(outer, "%0: %1", label, loop) : loop;
    }

    /** The comments mark where {@link Side} must add to it for blocking Java, which has no generators. */
    private Node awaitEach(Scope header) {
        Node generator = g.fill(
                header.method(Scope.Body.GENERATOR, null),
                "new Object() {\n@Async AsyncIterator<String> items() throws Exception {\n"
                        + g.pick(
                                "emit(\"a\");\n$open",
                                "/*try%0*/try {\nemit(\"b\");\n$open} /*finally%0*/finally {\n$open}/*end%0*/\n")
                        + "\nreturn end();\n}\n}.items()",
                g.id());
        String name = g.name(header);
        header.declare(name, Type.STRING, g.localAccess());
        return g.fill(
                header,
                "/*<%0*/ for (String %1 : /*%0:*/awaitEach(%2)) {\n%3} /*%0>*/",
                g.id(),
                name,
                generator,
                body(header, "break", "continue"));
    }

    /** A loop that can't complete normally. */
    Node endless(Scope outer) {
        Scope scope = outer.nested();
        scope.jumps.removeIf(jump -> jump.equals("break") || jump.equals("continue"));
        return g.fill(
                scope, "while (true) {\nif (!again($id)) %0\n%1}", g.statements.jump(scope), body(scope, "continue"));
    }

    private Node condition(Scope scope) {
        if (scope.canAwait && g.oneIn(3)) {
            return g.await(scope, g.fill(scope, "later(again($id))"));
        }
        return g.fill(scope, g.pick("again($id)", "(again($id) && $boolean)", "(($boolean | true) & again($id))"));
    }

    private Node counting(Scope header, String[] jumps) {
        String counter = g.name(header);
        Node start = g.fill(header, "$int & 1");
        header.declare(counter, Type.INT, Access.MUTABLE);
        return g.fill(
                header,
                "for (int %0 = %1; %2; " + g.pick("%0++", "%0 += $int", "%0++, say($any)") + ") {\n%3}",
                counter,
                start,
                condition(header),
                body(header, jumps));
    }

    private Node each(Scope header, String[] jumps) {
        record Form(String declared, Type type, String source) {}
        Form form = g.pick(
                new Form("int", Type.INT, "$int[]"),
                new Form("long", Type.LONG, "$int[]"),
                new Form("Integer", Type.INTEGER, "$int[]"),
                new Form("int", Type.INT, "traced($Integer, $Integer)"),
                new Form("var", Type.CELL, "wildcard($Cell)"),
                new Form("String", Type.STRING, "traced($String, $String)"));
        String name = g.name(header);
        Node source = g.fill(header, form.source);
        header.declare(name, form.type, form.declared.equals("var") ? Access.FIXED : g.localAccess());
        return g.fill(header, "for (%0 %1 : %2) {\n%3}", form.declared, name, source, body(header, jumps));
    }

    private Node body(Scope header, String... jumps) {
        return g.statements.body(header.jumpingTo(jumps));
    }

    private Node open(Scope header, String... jumps) {
        return g.statements.open(header.jumpingTo(jumps));
    }
}
