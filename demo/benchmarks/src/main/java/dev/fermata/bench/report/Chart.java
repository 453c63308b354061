package dev.fermata.bench.report;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Draws a table as bars, a group for each row. Each group has its own linear scale. */
public final class Chart {
    private static final List<String> COLOURS = List.of("#c2410c", "#2563eb", "#0f766e", "#94a3b8");
    private static final int WIDTH = 720;
    private static final int LEFT = 220;
    private static final int LONGEST = 440;
    private static final int LINE = 16;

    private final StringBuilder shapes = new StringBuilder();
    private int top = 2 * LINE;

    private Chart() {}

    public static String svgOf(Table table) {
        Chart chart = new Chart();
        chart.draw("<text x='12' y='20' font-weight='bold'>%s; shorter is better</text>", table.title);
        table.rows.forEach(row -> chart.drawGroup(table, row));
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """, WIDTH, chart.top, chart.shapes);
    }

    private void drawGroup(Table table, String row) {
        List<String> columns = List.copyOf(table.columns);
        double largest = columns.stream()
                .flatMap(column -> table.get(row, column).stream())
                .reduce(0.0, Math::max);
        draw("<text x='12' y='%d' font-weight='bold'>%s</text>", top + 11, row);
        for (int i = 0; i < columns.size(); i++) {
            Optional<Double> figure = table.get(row, columns.get(i));
            if (figure.isPresent()) {
                double length = LONGEST * figure.get() / largest;
                draw("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 6, top + 11, columns.get(i));
                draw("<rect x='%d' y='%d' width='%.1f' height='13' fill='%s'/>", LEFT, top, length, COLOURS.get(i));
                draw("<text x='%.1f' y='%d'>%s</text>", LEFT + length + 5, top + 11, Table.format(figure.get()));
                top += LINE;
            }
        }
        top += LINE;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation isn't worth a dependency.
    private void draw(String shape, Object... values) {
        shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
    }
}
