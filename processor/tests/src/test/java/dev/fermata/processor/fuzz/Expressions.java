package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Access;
import dev.fermata.processor.fuzz.Scope.Body;
import dev.fermata.processor.fuzz.Scope.Variable;
import java.util.List;

/** Makes expressions. Each is a primary or is in parentheses, so it can stand anywhere. */
final class Expressions {
    private final Generator g;

    Expressions(Generator generator) {
        g = generator;
    }

    Node of(Scope outer, Type type) {
        g.countExpression();
        Scope scope = outer.nested();
        if (scope.canAwait && g.oneIn(4)) {
            return awaited(scope, type);
        }
        if (g.stops(scope) || g.oneIn(3)) {
            return leaf(scope, type);
        }
        Node made = switch (g.below(16)) {
            case 0 -> g.fill(scope, "now(%0)", of(scope, type));
            case 1 -> g.fill(scope, "($boolean ? %0 : %1)", of(scope, type), of(scope, type));
            case 2 -> g.switches.expression(scope, type);
            case 3 -> matching(scope, type);
            case 4 -> closure(scope, type);
            case 5, 6 -> type == Type.INT ? g.unwritable.number(scope) : g.fill(scope, g.pick(Operators.giving(type)));
            default -> g.fill(scope, g.pick(Operators.giving(type)));
        };
        return made.asExpression(type);
    }

    /** Now and then of a type that converts to the given one. */
    Node assignableTo(Scope scope, Type type) {
        return of(scope, type == Type.INT && g.oneIn(8) ? Type.INTEGER : type);
    }

    /** One that is no constant, and has its type whatever its context, so that it picks one overload. */
    Node standalone(Scope scope, Type type) {
        if (scope.canAwait && g.oneIn(2)) {
            return awaited(scope.nested(), type);
        }
        return g.fill(scope, type.isPrimitive() && g.oneIn(2) ? "((%1) now(%0))" : "now(%0)", of(scope, type), type);
    }

    Node place(Scope scope, Type type) {
        List<Variable> assignable = scope.variables.stream()
                .filter(variable -> variable.type() == type && variable.access() != Access.FIXED)
                .toList();
        return assignable.isEmpty() || g.oneIn(3)
                ? g.fill(scope, g.pick(Operators.places(type)))
                : g.fill(scope, g.pick(assignable).text());
    }

    private Node leaf(Scope scope, Type type) {
        List<Variable> readable = scope.variables.stream()
                .filter(variable -> variable.type() == type)
                .toList();
        // The later of two picks, since the latest variables are the likeliest to be mishandled.
        String text = readable.isEmpty() || g.oneIn(5)
                ? g.pick(type.literals())
                : readable.get(Math.max(g.below(readable.size()), g.below(readable.size())))
                        .text();
        return g.fill(scope, text).asExpression(type);
    }

    private Node awaited(Scope scope, Type type) {
        return g.await(scope, coroutine(scope, type)).asExpression(type);
    }

    /** A coroutine. Blocking Java runs it as it is made, so it must be awaited or returned at once. */
    Node coroutine(Scope scope, Type type) {
        return switch (g.stops(scope) ? -1 : g.below(16)) {
            case 0 -> g.fill(scope, "result(%0)", of(scope, type));
            case 1 ->
                g.fill(
                        scope,
                        "($boolean ? Base.<%0>later(%1) : Base.<%0>relayed(%2))",
                        type.boxed(),
                        of(scope, type),
                        of(scope, type));
            case 2 -> g.fill(scope, "async(() -> %0)", of(scope.lambda(Body.ASYNC_BLOCK, type), type));
            case 3 -> g.fill(scope, "async(() -> {\n%0})", returning(scope.lambda(Body.ASYNC_BLOCK, type)));
            case 4 ->
                g.fill(
                        scope.method(Body.ASYNC_METHOD, type),
                        "new Object() {\n@Async Coroutine<%0> get() throws Exception {\n$closed}\n}.get()",
                        type.boxed());
            case 5, 6, 7, 8 -> g.fill(scope, "later(%0)", of(scope, type));
            // javac spends most of a run on nested inference, so most programs spare it some.
            default -> g.fill(scope, "Base.<%0>later(%1)", type.boxed(), of(scope, type));
        };
    }

    /** Statements that end in a plain return, from which javac can infer a lambda's type. */
    Node returning(Scope scope) {
        return g.fill(scope, "%0return %1;\n", g.statements.open(scope), of(scope, scope.returns));
    }

    private Node closure(Scope scope, Type type) {
        Scope lambda = scope.lambda(Body.PLAIN, type);
        return g.oneOf(
                () -> g.fill(scope, "call(() -> %0)", of(lambda, type)),
                () -> g.fill(scope, "call(() -> {\n%0})", returning(lambda)),
                () -> g.fill(scope, "call(Optional.<%0>ofNullable(%1)::get)", type.boxed(), of(scope, type)),
                () -> g.fill(scope, "second((IntUnaryOperator) $Cell::add, %0)", of(scope, type)),
                () -> g.fill(scope, "second((Supplier<Object>) () -> %0, %1)", of(lambda, type), of(scope, type)),
                () -> g.fill(
                        scope,
                        "new Cell($int) {\n%0 get() {\n%1}\n}.get()",
                        type,
                        returning(scope.method(Body.PLAIN, type))));
    }

    private Node matching(Scope scope, Type type) {
        Scope matched = scope.nested();
        Node test = instanceOf(scope, matched);
        Node hit = of(matched, type);
        return g.oneOf(
                () -> g.fill(scope, "(%0 ? %1 : %2)", test, hit, of(scope, type)),
                () -> g.fill(scope, "(%0 && %3 ? %1 : %2)", test, hit, of(scope, type), of(matched, Type.BOOLEAN)),
                () -> g.fill(scope, "(!%0 || %3 ? %2 : %1)", test, hit, of(scope, type), of(matched, Type.BOOLEAN)));
    }

    /** A test whose pattern variables are added to the second scope. */
    Node instanceOf(Scope scope, Scope matched) {
        if (Generator.HAS_PATTERN_SWITCH && g.oneIn(3)) {
            Node shape = of(scope, Type.SHAPE);
            return g.fill(scope, "(%0 instanceof %1)", shape, recordPattern(matched));
        }
        Type type = g.pick(Type.STRING, Type.INTEGER, Type.CELL);
        Node subject = g.oneIn(3) ? of(scope, Type.OBJECT) : g.fill(scope, "object(%0)", of(scope, type));
        return g.fill(scope, "(%0 instanceof %1 %2)", subject, type, binding(matched, type, g.localAccess()));
    }

    String recordPattern(Scope matched) {
        return switch (g.below(4)) {
            case 0 -> "Dot(int " + binding(matched, Type.INT, Access.FIXED) + ")";
            case 1 -> "Dot(var " + binding(matched, Type.INT, Access.FIXED) + ")";
            case 2 -> "Pair(" + recordPattern(matched) + ", var " + binding(matched, Type.OBJECT, Access.FIXED) + ")";
            default ->
                "Pair(Shape " + binding(matched, Type.SHAPE, Access.FIXED) + ", String "
                        + binding(matched, Type.STRING, Access.FIXED) + ")";
        };
    }

    /** Its name is unique, since flow scoping can carry it into code that knows nothing of it. */
    private String binding(Scope matched, Type type, Access access) {
        String name = "m" + g.id();
        matched.declare(name, type, access);
        return name;
    }
}
