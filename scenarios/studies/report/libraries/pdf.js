// What turns a page's drawing into a PDF.

export {jsPDF} from "jspdf";
export {svg2pdf} from "svg2pdf.js";
