/** TrueType files in base64, which Go puts in front of the scripts. */
declare const pdfFonts: {normal: string, bold: string};
