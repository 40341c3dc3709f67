import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import javax.swing.JCheckBox;
import javax.swing.JFrame;
import javax.swing.JPanel;
import javax.swing.Timer;

/** Gradients, smooth edges, text and a widget, drawn by Java2D. */
public class Bars extends JPanel {
    private int step;

    @Override
    protected void paintComponent(Graphics plain) {
        Graphics2D canvas = (Graphics2D) plain;
        canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        canvas.setPaint(new GradientPaint(0, 0, Color.CYAN, 400, 300, Color.MAGENTA));
        canvas.fillRect(0, 0, getWidth(), getHeight());
        canvas.setColor(Color.BLACK);
        for (int bar = 0; bar < 6; bar++) {
            canvas.fillRoundRect(20, 50 + 35 * bar, 30 + (step + 9 * bar) * 7 % 300, 25, 20, 20);
        }
        canvas.drawString("Step " + step++, 20, 30);
    }

    public static void main(String[] arguments) {
        Bars bars = new Bars();
        bars.add(new JCheckBox("A widget"));
        JFrame window = new JFrame();
        window.add(bars);
        window.setSize(400, 300);
        window.setVisible(true);
        new Timer(100, event -> bars.repaint()).start();
    }
}
