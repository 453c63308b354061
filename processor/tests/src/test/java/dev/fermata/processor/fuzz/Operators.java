package dev.fermata.processor.fuzz;

import java.util.List;

/** Templates for the expressions that declare nothing, by the type that they give. */
final class Operators {
    private Operators() {}

    static List<String> giving(Type type) {
        String templates = switch (type) {
            case INT -> """
                        ($int + $int)
                        ($int - $int * $int)
                        ($int / ($int | 1))
                        ($int % $int)
                        ($byte + $char)
                        ($int << $long)
                        (~$int)
                        ((int) +$number)
                        (#int = $int)
                        (#int += $int)
                        (#int *= $number)
                        (#int >>>= $long)
                        (#int++)
                        (--#int)
                        $int[][$int & 1]
                        $int[].length
                        $Cell.number
                        $Cell.add($int)
                        $Cell.add($int, $long)
                        $Cell.twice($int)
                        $String.length()
                        Math.max(+$int, +$int)
                        sum($int, $int, $int)
                        sum($int[])
                        (new int[$int & 1 | 2][$int & 3])[1].length
                        (new int[][] {{$int, $int}, $int[]})[$int & 1][1]
                        ($boolean ? $Integer : $char + 0)""";
            case LONG -> """
                        ($int * 3L + $long)
                        (#long += $number)
                        (#long = $int)
                        (#long--)
                        (+($boolean ? +$int : 2L))
                        ((long) +$number)""";
            case BYTE -> """
                        ((byte) +$number)
                        (#byte += $number)
                        (#byte >>>= $int)
                        (++#byte)""";
            case CHAR -> """
                        ((char) ('a' + ($int & 7)))
                        (#char ^= $int & 3)
                        (#char++)
                        ($boolean ? (char) $char : 98)
                        ($String + "c").charAt($int & 0)""";
            case DOUBLE -> """
                        ($number / 2.0)
                        ($long * 0.1f + 0.0 + $double)
                        (#double -= $number)
                        (-(0.0 + $double))""";
            case BOOLEAN -> """
                        ($boolean && $boolean)
                        ($boolean || $boolean)
                        ($boolean && $boolean || $boolean)
                        ($boolean ^ $boolean)
                        (!$boolean)
                        ($number < $number)
                        ($int != $int)
                        ($Integer == $Integer)
                        ($Cell == $Cell)
                        ($Color != $Color)
                        ($Object instanceof String)
                        $String.equals($any)
                        (#boolean |= $boolean)
                        (#boolean = $boolean)""";
            case INTEGER -> """
                        boxed($int)
                        (#Integer = $Integer)
                        (#Integer += $int)
                        (#Integer++)
                        (--#Integer)
                        ($boolean ? $Integer : boxed(3))
                        nullUnless($boolean || $boolean, $Integer)
                        List.of($Integer, $Integer).get($int & 1)""";
            case STRING -> """
                        ($String + $any)
                        ($any + $String + $any)
                        ($number + $number + $String)
                        ("" + $Cell + $Cell.add($int) + $any)
                        (#String += $any)
                        (#String += $Cell + $String)
                        (#String = $String)
                        ("" + ($boolean ? $any : $any))
                        overloaded($argument)
                        overloaded($argument, $argument)
                        overloaded($argument, $argument, $argument)
                        $Cell.text
                        $Cell.new Part($int).toString()
                        new StringBuilder($String + "").append($argument).append($argument).toString()""";
            case OBJECT -> """
                        object($any)
                        ((Object) $any)
                        (#Object = $any)
                        object($boolean ? $any : $any)
                        object($boolean ? $number : $number)
                        object($boolean ? null : $any)
                        (new Object[] {$any, $any})[$int & 1]""";
            case CELL -> """
                        new Cell($int)
                        new Cell($int, $String)
                        ((Cell) new Cell($int) {})
                        (#Cell = $Cell)
                        $Cell.with($int)
                        ((Cell) object($Cell))
                        nullUnless($boolean || $boolean || $boolean, $Cell)""";
            case INTS -> """
                        (new int[] {$int, $int, $int})
                        (new int[$int & 1 | 2])
                        ints($int, $int)
                        $int[].clone()
                        (#int[] = $int[])""";
            case COLOR -> """
                        Color.values()[$int & 1]
                        nullUnless($boolean || $boolean, $Color)""";
            case SHAPE -> """
                        dot($int)
                        pair($Shape, $any)
                        ((Shape) new Pair($Shape, $Object))""";
        };
        return templates.lines().toList();
    }

    /** Fields and elements that can be assigned. */
    static List<String> places(Type type) {
        return switch (type) {
            case INT -> List.of("$Cell.number", "$int[][$int & 1]", "$int[][$int & 2]", "Probe.this.n");
            case LONG -> List.of("Script.total", "$Cell.wide");
            case BYTE -> List.of("$Cell.small", "$Cell.bytes[$int & 1]");
            case CHAR -> List.of("$Cell.letter");
            case DOUBLE -> List.of("$Cell.real");
            case BOOLEAN -> List.of("$Cell.flag");
            case INTEGER -> List.of("$Cell.boxed", "Probe.this.maybe");
            case STRING -> List.of("$Cell.text", "$Cell.texts[$int & 1]", "Probe.this.s");
            case OBJECT -> List.of("$Cell.anything", "((Object[]) $Cell.texts)[$int & 1]");
            case CELL -> List.of("Probe.this.cell");
            case INTS -> List.of("Probe.this.row");
            case COLOR, SHAPE -> List.of();
        };
    }
}
