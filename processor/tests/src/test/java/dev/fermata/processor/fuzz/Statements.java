package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Body;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes statements. Reachability holds by construction: an <em>open</em> list can complete normally, a <em>closed</em>
 * one can't, and a <em>body</em> is either. Declarations are added to the scope that is passed in.
 */
final class Statements {
    private static final List<String> SIMPLE = """
            say($any);
            say($any, $any);
            #int = $int;
            #int += $number;
            #int++;
            #long -= $int;
            #byte *= $int;
            #Integer += $int;
            #String += $any;
            #Object = $any;
            #Cell = $Cell;
            $Cell.add($int);
            new Cell($int, $String);
            assert $boolean || $boolean;
            assert $boolean || $boolean : $any;""".lines().toList();

    private final Generator g;

    Statements(Generator generator) {
        g = generator;
    }

    Node open(Scope scope) {
        List<Node> list = new ArrayList<>();
        for (int i = g.stops(scope) ? 0 : g.below(3); i >= 0; i--) {
            list.add(next(scope));
        }
        if (g.oneIn(2)) {
            list.add(observation(scope));
        }
        return Node.of(list).asStatement();
    }

    Node closed(Scope scope) {
        return g.oneIn(2) ? abrupt(scope) : Node.of(List.of(open(scope), abrupt(scope)));
    }

    Node body(Scope scope) {
        return g.oneIn(4) ? closed(scope) : open(scope);
    }

    /** Says only some of the variables, so that others die early. */
    Node observation(Scope scope) {
        List<String> shown = scope.variables.stream()
                .filter(variable -> g.oneIn(variable.access() == Scope.Access.SHARED ? 8 : 2))
                .map(Scope.Variable::text)
                .toList();
        List<Node> arguments = new ArrayList<>();
        shown.forEach(
                text -> arguments.add(g.fill(scope, ", %0", g.fill(scope, text).asExpression(Type.INT))));
        return g.fill(scope, "say($id%0);", Node.of(arguments)).asStatement();
    }

    /** One statement that can complete normally. A new kind of statement goes in here. */
    Node next(Scope scope) {
        Node made = g.stops(scope)
                ? g.oneOf(
                        () -> simple(scope), () -> simple(scope), () -> g.fill(scope, "if ($boolean) %0", jump(scope)))
                : g.oneOf(
                        () -> simple(scope),
                        () -> g.declarations.next(scope),
                        () -> g.declarations.next(scope),
                        () -> branch(scope),
                        () -> g.loops.next(scope),
                        () -> g.loops.next(scope),
                        () -> g.switches.statement(scope),
                        () -> g.tries.open(scope),
                        () -> g.tries.open(scope),
                        () -> g.unwritable.statement(scope),
                        () -> g.unwritable.statement(scope),
                        () -> block(scope));
        return made.asStatement();
    }

    private Node simple(Scope scope) {
        if (scope.body == Body.GENERATOR && scope.canAwait && g.oneIn(2)) {
            return g.fill(scope, "emit(\"\" + $any);");
        }
        if (g.oneIn(8)) {
            return g.fill(scope.lambda(Body.PLAIN, null), "defer(() -> say($any, $any));");
        }
        if (scope.canAwait && g.oneIn(4)) {
            return g.fill(scope, "%0;", g.await(scope, g.expressions.coroutine(scope, g.type())));
        }
        return g.fill(scope, g.pick(SIMPLE));
    }

    private Node branch(Scope scope) {
        if (g.oneIn(3)) {
            Scope matched = scope.nested();
            Node test = g.expressions.instanceOf(scope, matched);
            return g.fill(
                    scope, "if (%0 && %1) {\n%2} else {\n$open}", test, g.fill(matched, "$boolean"), body(matched));
        }
        return g.fill(
                scope,
                g.pick(
                        "if ($boolean) {\n$body}",
                        "if ($boolean) {\n$open} else {\n$body}",
                        "if ($boolean) {\n$body} else if ($boolean) {\n$body}"));
    }

    private Node block(Scope scope) {
        String label = "block" + g.id();
        Scope locked = scope.nested();
        locked.canAwait = false;
        return g.oneOf(
                () -> g.fill(scope, "{\n$open}"),
                () -> g.fill(scope.jumpingTo("break " + label), "%0: {\n$open}", label),
                () -> g.fill(scope, "synchronized ($Cell) {\n%0}", open(locked)),
                () -> scope.canAwait
                        ? g.fill(scope.lambda(Body.ASYNC_BLOCK, null), "await(async(() -> {\n$open}));")
                        : simple(scope));
    }

    private Node abrupt(Scope scope) {
        Node made = g.stops(scope) || g.oneIn(2)
                ? jump(scope)
                : g.oneOf(
                        () -> g.fill(scope, "if ($boolean) {\n$closed} else {\n$closed}"),
                        () -> g.tries.closed(scope),
                        () -> g.tries.closed(scope),
                        () -> g.loops.endless(scope),
                        () -> g.switches.closed(scope));
        return made.asStatement();
    }

    /** With a comma inside just one pair of parentheses, as in {@code case A, B}, javac sees a call of a method. */
    Node yielding(Node value) {
        return Node.of(
                value.print().startsWith("(switch") ? List.of("yield (", value, ");") : List.of("yield ", value, ";"));
    }

    Node jump(Scope scope) {
        if (g.oneIn(8)) {
            return g.fill(
                    scope,
                    scope.canThrowChecked() && g.oneIn(3) ? "throw new Checked($int);" : "throw new Boom($int);");
        }
        if (!scope.jumps.isEmpty() && !g.oneIn(4)) {
            return g.fill(scope, "%0;", g.pick(scope.jumps));
        }
        if (scope.yields != null) {
            return yielding(g.expressions.of(scope, scope.yields));
        }
        if (scope.returns == null) {
            return g.fill(scope, scope.body == Body.GENERATOR ? "return end();" : "return;");
        }
        Node value = g.expressions.of(scope, scope.returns);
        if (scope.body != Body.ASYNC_METHOD) {
            return g.fill(scope, "return %0;", value);
        }
        if (!scope.canAwait || g.oneIn(2)) {
            return g.fill(scope, "return result(%0);", value);
        }
        return g.fill(
                scope,
                g.pick("return %1;", "return $boolean ? result(%0) : %1;", "return ($boolean ? %1 : later(%0));"),
                value,
                g.expressions.coroutine(scope, scope.returns));
    }
}
